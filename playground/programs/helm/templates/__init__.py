"""Rendering a chart's templates. gotpl parses them and supplies Sprig's functions."""
