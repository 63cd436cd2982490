"""The list of an instructor's exercises."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def exercises(request: HttpRequest) -> HttpResponse:
    return render(request, "base.html")
