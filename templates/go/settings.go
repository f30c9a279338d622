package sextet

import (
	"cmp"
	"time"
)

func fallBack[T comparable](option *T, fallback T) error {
	*option = cmp.Or(*option, fallback)
	return nil
}

func positive[T int | time.Duration](option *T, fallback T, name string) error {
	if *option < 0 {
		return errBadOption(name)
	}
	return fallBack(option, fallback)
}

func firstError(errs ...error) error { return cmp.Or(errs...) }

func bind[T any](callback func(T), params []byte, read func(*decoder) T) (func(), error) {
	if callback == nil {
		return nil, nil
	}
	value, err := decode(params, read)
	if err != nil {
		return nil, err
	}
	return func() { callback(value) }, nil
}
