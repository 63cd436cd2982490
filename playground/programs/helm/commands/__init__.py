"""helm's commands. Each module has one `COMMAND`, named as the module, and is listed in `dispatch.py`."""
