package store

import (
	"errors"
	"io/fs"

	"golang.org/x/sync/errgroup"
)

// A DamageError names an object that is missing or is not what was written.
type DamageError struct{ Key, Problem string }

func (e *DamageError) Error() string { return e.Key + " " + e.Problem }

// IsDamage tells damage, which will last, from a failure to read, which may not.
func IsDamage(err error) bool {
	_, is := errors.AsType[*DamageError](err)
	return is
}

// LoadAll loads the named objects, several at a time. One that is damaged, or
// was deleted since it was listed, does not keep the others from loading.
func LoadAll[T any](names []string, load func(name string) (T, error)) (loaded []T, damage []error, err error) {
	values, problems := make([]T, len(names)), make([]error, len(names))
	var group errgroup.Group
	group.SetLimit(16)
	for i, name := range names {
		group.Go(func() error {
			values[i], problems[i] = load(name)
			if IsDamage(problems[i]) || errors.Is(problems[i], fs.ErrNotExist) {
				return nil
			}
			return problems[i]
		})
	}
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	for i, problem := range problems {
		if problem == nil {
			loaded = append(loaded, values[i])
		} else if IsDamage(problem) {
			damage = append(damage, problem)
		}
	}
	return loaded, damage, nil
}
