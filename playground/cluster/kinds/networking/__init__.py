"""Services, what stands behind them, and the rules for traffic."""
