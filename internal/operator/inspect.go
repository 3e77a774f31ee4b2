package operator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"cleanroom.dev/cleanroom/internal/record"
	"cleanroom.dev/cleanroom/internal/store"
)

// Query picks stored attempts. An empty task means all.
type Query struct{ Namespace, RunUID, Task string }

// PrintRecords writes one JSON record a line.
func PrintRecords(ctx context.Context, out io.Writer, results *store.Store, query Query) error {
	encoder := json.NewEncoder(out)
	return eachRecord(ctx, results, query, func(r *record.Record) error { return encoder.Encode(r) })
}

// PrintLogs writes each attempt's log under a heading, with terminal controls made harmless.
func PrintLogs(ctx context.Context, out io.Writer, results *store.Store, query Query) error {
	return eachRecord(ctx, results, query, func(r *record.Record) error {
		var log strings.Builder
		if err := results.CopyLog(ctx, &log, r); err != nil {
			return err
		}
		_, err := fmt.Fprintf(out, "==> task %s, variant %s, trial %d, attempt %d: %s, %s\n%s\n",
			r.Task, r.Variant, r.Trial, r.Attempt, r.Outcome, r.Ending, strings.Map(printable, strings.TrimSuffix(log.String(), "\n")))
		return err
	})
}

func printable(character rune) rune {
	if unicode.IsControl(character) && character != '\n' && character != '\t' {
		return unicode.ReplacementChar
	}
	return character
}

func eachRecord(ctx context.Context, results *store.Store, query Query, visit func(*record.Record) error) error {
	p, err := results.Plan(ctx, query.Namespace, query.RunUID)
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("the store holds no run with the UID %q in namespace %q; give the run's metadata.uid", query.RunUID, query.Namespace)
	} else if err != nil {
		return err
	}
	for _, uid := range append(slices.Clone(p.Inherits), p.UID) {
		err := results.EachRecord(ctx, p.Namespace, uid, p.Size(), func(r *record.Record) error {
			if query.Task != "" && r.Task != query.Task {
				return nil
			}
			return visit(r)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
