"""The pages that nginx writes itself, for an error or a redirect."""

from http import HTTPStatus

REASONS = {it.value: it.phrase for it in HTTPStatus} | {302: "Moved Temporarily", 405: "Not Allowed"}
REASONS |= {503: "Service Temporarily Unavailable", 504: "Gateway Time-out"}
PLAIN_TO_TLS_PORT = "The plain HTTP request was sent to HTTPS port"
_PAGE = "<html>\r\n<head><title>{0}</title></head>\r\n<body>\r\n<center><h1>{1}</h1></center>\r\n{2}<hr><center>{3}</center>\r\n</body>\r\n</html>\r\n"  # noqa: E501


def page_text(status: int, reason: str = "", signature: str = "nginx") -> str:
    heading = f"{status} {'Found' if status == 302 else REASONS.get(status, '')}"
    title, line = (f"{status} {reason}", f"<center>{reason}</center>\r\n") if reason else (heading, "")
    return _PAGE.format(title, heading, line, signature)
