package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gocloud.dev/blob"
	"golang.org/x/sync/errgroup"

	"cleanroom.dev/cleanroom/internal/record"
)

const (
	// shardTrials keeps folders small: the file driver walks a whole folder for each page.
	shardTrials = 250
	// readers hides the latency of an object store.
	readers = 32
)

func shardPrefix(id record.ID, kind string) string {
	return fmt.Sprintf("%s%s/%04d/", runPrefix(id.Namespace, id.RunUID), kind, id.Index/shardTrials)
}

func recordKey(id record.ID) string {
	return fmt.Sprintf("%s%06d-%d.json", shardPrefix(id, "records"), id.Index, id.Attempt)
}

// SettleRecord stores an attempt's record unless it has one, and returns the one that
// counts. A late result and the controller's ruling compete here.
func (s *Store) SettleRecord(ctx context.Context, r *record.Record) (*record.Record, error) {
	return settleJSON(ctx, s, recordKey(r.ID), r)
}

// Record returns an attempt's record.
func (s *Store) Record(ctx context.Context, id record.ID) (*record.Record, error) {
	return s.readRecord(ctx, recordKey(id))
}

func (s *Store) readRecord(ctx context.Context, key string) (*record.Record, error) {
	r, err := readJSON[record.Record](ctx, s, key)
	if err == nil {
		err = checkFormat(key, r.Format)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// EachRecord visits the records of a run of so many trials, by trial and then by attempt.
func (s *Store) EachRecord(ctx context.Context, namespace, runUID string, trials int, visit func(*record.Record) error) error {
	for first := 0; first < trials; first += shardTrials {
		records, err := s.readShard(ctx, shardPrefix(record.ID{Namespace: namespace, RunUID: runUID, Index: first}, "records"))
		if err != nil {
			return err
		}
		for _, r := range records {
			if err := visit(r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Store) readShard(ctx context.Context, prefix string) ([]*record.Record, error) {
	var keys []string
	for listing := s.bucket.List(&blob.ListOptions{Prefix: prefix}); ; {
		object, err := listing.Next(ctx)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, s.classify(err)
		}
		if strings.HasSuffix(object.Key, ".json") { // A crash can leave a temporary file.
			keys = append(keys, object.Key)
		}
	}
	records := make([]*record.Record, len(keys))
	group, ctx := errgroup.WithContext(ctx)
	for reader := range min(readers, len(keys)) {
		group.Go(func() (err error) {
			for i := reader; i < len(keys) && err == nil; i += readers {
				records[i], err = s.readRecord(ctx, keys[i])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	slices.SortFunc(records, func(a, b *record.Record) int { return cmp.Or(a.Index-b.Index, a.Attempt-b.Attempt) })
	return records, nil
}
