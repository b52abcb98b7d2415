"""Path converters. A URL that does not match gets a 404 before any query is made."""

from django.urls import register_converter
from django.urls.converters import IntConverter, StringConverter


class Id(IntConverter):
    regex = "[0-9]{1,18}"  # 18 digits always fit in a bigint.


class Username(StringConverter):
    regex = r"[^/\x00]{1,150}"


register_converter(Id, "id")
register_converter(Username, "username")
