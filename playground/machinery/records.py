"""Dataclasses as JSON data, and back. A field that has its default is left out, which keeps stored state small."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from types import NoneType, UnionType
from typing import Any, Generic, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from playground.machinery.objects import Json

T = TypeVar("T")
_Convert = Callable[[Any], Any]


class _Codec(NamedTuple):
    dump: _Convert
    load: _Convert


_codecs: dict[type, _Codec] = {}


def dump(record: Any) -> Json:
    """The data shares no list or dict with the record, except inside fields of the type `Any`."""
    data: Json = _record_codec(type(record)).dump(record)
    return data


def load(record_type: type[T], data: Json) -> T:
    record: T = _record_codec(record_type).load(data)
    return record


class Records(MutableMapping[str, T], Generic[T]):
    """Records by key. Each stays JSON data until it is asked for, so dumping and copying cost what was touched."""

    def __init__(self, record_type: type[T], dumped: Mapping[str, Json]) -> None:
        self._codec = _record_codec(record_type)
        self._type = record_type
        self._dumped = dict(dumped)
        self._loaded: dict[str, T] = {}
        self._seen: dict[str, tuple[Json, T]] = {}
        self._revision = 0

    def __getitem__(self, key: str) -> T:
        if key not in self._loaded:
            self._loaded[key] = self._codec.load(self._dumped[key])
        return self._loaded[key]

    def peek(self, key: str) -> T:
        """Only for reading, and only for now. That spares the next `revision` a look at it."""
        if key in self._loaded:
            return self._loaded[key]
        data = self._dumped[key]
        if key not in self._seen or self._seen[key][0] is not data:
            self._seen[key] = data, self._codec.load(data)
        return self._seen[key][1]

    def __setitem__(self, key: str, record: T) -> None:
        self._dumped.setdefault(key, {})
        self._revision += 1
        self._loaded[key] = record

    def __delitem__(self, key: str) -> None:
        del self._dumped[key]
        self._loaded.pop(key, None)
        self._seen.pop(key, None)
        self._revision += 1

    def __contains__(self, key: object) -> bool:
        return key in self._dumped

    def __iter__(self) -> Iterator[str]:
        return iter(self._dumped)

    def __len__(self) -> int:
        return len(self._dumped)

    def revision(self) -> int:
        """Rises whenever a record has changed. To change a record after this or `dump`, ask for it again."""
        for key, record in self._loaded.items():
            if (data := self._codec.dump(record)) != self._dumped[key]:
                self._dumped[key] = data
                self._revision += 1
        self._loaded.clear()
        return self._revision

    def dump(self) -> dict[str, Json]:
        """An unchanged record's data is the same object as last time."""
        self.revision()
        return dict(self._dumped)

    def copy(self) -> "Records[T]":
        copy = Records(self._type, self.dump())
        copy._seen = dict(self._seen)
        return copy

    def copy_of(self, keys: Iterable[str]) -> "Records[T]":
        loaded, dumped = self._loaded, self._dumped
        data = {key: self._codec.dump(loaded[key]) if key in loaded else dumped[key] for key in keys if key in dumped}
        return Records(self._type, data)


def _record_codec(record_type: type) -> _Codec:
    if record_type not in _codecs:
        _codecs[record_type] = _new_record_codec(record_type)
    return _codecs[record_type]


def _new_record_codec(record_type: type) -> _Codec:
    hints = get_type_hints(record_type)
    fields = [(each.name, _default_of(each), _codec(hints[each.name])) for each in dataclasses.fields(record_type)]
    loaders = {name: codec.load for name, _, codec in fields if codec}

    def dump_record(record: Any) -> Json:
        return {
            name: codec.dump(value) if codec else value
            for name, default, codec in fields
            if (value := getattr(record, name)) != default
        }

    def load_record(data: Json) -> Any:
        return record_type(**{name: loaders[name](it) if name in loaders else it for name, it in data.items()})

    return _Codec(dump_record, load_record)


def _default_of(field: dataclasses.Field[Any]) -> Any:
    return field.default if field.default_factory is dataclasses.MISSING else field.default_factory()


def _codec(hint: Any) -> _Codec | None:
    """None for a type that is JSON data as it is."""
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is bytes:
        return _Codec(lambda content: content.decode("latin-1"), lambda text: text.encode("latin-1"))
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return _record_codec(hint)
    if isinstance(hint, type) and issubclass(hint, tuple):
        return _named_tuple_codec(hint)
    if origin in (Union, UnionType):
        (present,) = set(arguments) - {NoneType}
        return _around(_codec(present), lambda convert: lambda value: None if value is None else convert(value))
    if origin is list:
        return _around(_codec(arguments[0]), _for_items) or _Codec(list, list)
    if origin in (dict, Mapping):
        return _around(_codec(arguments[1]), _for_values) or _Codec(dict, dict)
    return None


def _named_tuple_codec(hint: Any) -> _Codec:
    codecs = [_codec(each) for each in get_type_hints(hint).values()]
    if not any(codecs):
        return _Codec(list, hint._make)
    return _Codec(
        lambda value: [codec.dump(it) if codec else it for codec, it in zip(codecs, value, strict=True)],
        lambda data: hint._make(codec.load(it) if codec else it for codec, it in zip(codecs, data, strict=True)),
    )


def _around(inner: _Codec | None, wrap: Callable[[_Convert], _Convert]) -> _Codec | None:
    return inner and _Codec(wrap(inner.dump), wrap(inner.load))


def _for_items(convert: _Convert) -> _Convert:
    return lambda items: list(map(convert, items))


def _for_values(convert: _Convert) -> _Convert:
    return lambda mapping: {key: convert(value) for key, value in mapping.items()}
