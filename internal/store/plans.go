package store

import (
	"context"
	"fmt"
	"runtime"
	"weak"

	"cleanroom.dev/cleanroom/internal/plan"
	"cleanroom.dev/cleanroom/internal/record"
)

// runPrefix holds the namespace, so that a pod can never name another namespace's run.
func runPrefix(namespace, runUID string) string { return "runs/" + namespace + "/" + runUID + "/" }

func planKey(namespace, runUID string) string { return runPrefix(namespace, runUID) + "plan.json" }

// SettlePlan stores a run's plan unless it has one, and returns the one that counts.
func (s *Store) SettlePlan(ctx context.Context, p *plan.Plan) (*plan.Plan, error) {
	key := planKey(p.Namespace, p.UID)
	settled, err := settleJSON(ctx, s, key, p)
	if err != nil {
		return nil, err
	}
	s.share(key, settled)
	return settled, nil
}

// Plan returns a run's plan. Callers share one copy for as long as any of them holds it.
func (s *Store) Plan(ctx context.Context, namespace, runUID string) (*plan.Plan, error) {
	key := planKey(namespace, runUID)
	loaded, err, _ := s.planLoading.Do(key, func() (any, error) {
		if entry, found := s.plans.Load(key); found {
			if shared := entry.(weak.Pointer[plan.Plan]).Value(); shared != nil {
				return shared, nil
			}
		}
		p, err := readJSON[plan.Plan](context.WithoutCancel(ctx), s, key)
		if err != nil {
			return nil, err
		}
		s.share(key, p)
		return p, checkFormat(key, p.Format)
	})
	if err != nil {
		return nil, err
	}
	return loaded.(*plan.Plan), nil
}

func (s *Store) share(key string, p *plan.Plan) {
	if p.Format != record.Format {
		return
	}
	pointer := weak.Make(p)
	s.plans.Store(key, pointer)
	runtime.AddCleanup(p, func(key string) { s.plans.CompareAndDelete(key, pointer) }, key)
}

func checkFormat(key string, format int) error {
	if format != record.Format {
		return fmt.Errorf("%w: %s has format %d and this release reads %d; upgrade the operator", ErrUnavailable, key, format, record.Format)
	}
	return nil
}
