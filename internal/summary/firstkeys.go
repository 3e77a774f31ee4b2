package summary

import (
	"slices"
	"strings"
)

// firstKeys is a map that holds only its lowest keys, in order. A key that is held at the end was never turned away or
// evicted, so its value is exact whatever the order of arrival; keeping the earliest or commonest keys is not.
type firstKeys[V any] []entry[V]

type entry[V any] struct {
	key   string
	value V
}

// at returns the key's value for updating, or nil if limit lower keys are held.
func (f *firstKeys[V]) at(key string, limit int) *V {
	i, found := slices.BinarySearchFunc(*f, key, func(e entry[V], key string) int { return strings.Compare(e.key, key) })
	if i >= limit {
		return nil
	}
	if !found {
		*f = slices.Insert((*f)[:min(len(*f), limit-1)], i, entry[V]{key: key})
	}
	return &(*f)[i].value
}

func (f *firstKeys[V]) asMap() map[string]V {
	if len(*f) == 0 {
		return nil
	}
	m := make(map[string]V, len(*f))
	for _, e := range *f {
		m[e.key] = e.value
	}
	return m
}
