package grader

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/ext"
	"go.yaml.in/yaml/v3"
)

const (
	maxDocumentBytes = 16 << 20
	// maxCELCost stops a test in some tens of seconds.
	maxCELCost = 100_000_000
)

var celEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.Variable("self", cel.DynType), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true),
		ext.Strings(), ext.Sets(), ext.Lists(), ext.Math())
})

func compile(expression string) (cel.Program, error) {
	env, err := celEnv()
	if err != nil {
		return nil, err
	}
	tree, issues := env.Compile(expression)
	if issues.Err() != nil {
		return nil, issues.Err()
	}
	if result := tree.OutputType(); !result.IsAssignableType(cel.BoolType) {
		return nil, fmt.Errorf("it gives %s, not true or false", result)
	}
	return env.Program(tree, cel.CostLimit(maxCELCost))
}

// document makes a CEL test. A document of another shape than the test expects is
// the agent's doing, so an error in evaluation is a plain failure.
func (c Checker) document(expression string, decode func([]byte) (any, error)) func(io.Reader, *io.SectionReader) (string, error) {
	return func(in io.Reader, whole *io.SectionReader) (string, error) {
		if whole.Size() > maxDocumentBytes {
			return "", fmt.Errorf("%w: %d bytes, and a CEL test reads at most %d", ErrLimit, whole.Size(), maxDocumentBytes)
		}
		data, err := io.ReadAll(in)
		if err != nil {
			return "", err
		}
		document, err := decode(bytes.TrimPrefix(data, []byte("\uFEFF")))
		if err != nil {
			return fmt.Sprintf("%s, which does not parse: %.200s", c.excerpt(whole), c.Mask(err.Error())), nil
		}
		program, err := compile(expression)
		if err != nil {
			return "", err
		}
		result, _, err := program.Eval(map[string]any{"self": document})
		if err != nil {
			return fmt.Sprintf("%s, on which it stops: %.200s", c.excerpt(whole), c.Mask(err.Error())), nil
		}
		if holds, _ := result.Value().(bool); !holds {
			return c.excerpt(whole), nil
		}
		return "", nil
	}
}

func decodeJSON(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	document, err := decodeOne(decoder.Decode)
	return exactNumbers(document), err
}

func decodeYAML(data []byte) (any, error) {
	return decodeOne(yaml.NewDecoder(bytes.NewReader(data)).Decode)
}

func decodeOne(decode func(any) error) (any, error) {
	var document, next any
	if err := decode(&document); err != nil {
		return nil, err
	}
	// YAML's trailing --- starts an empty document, which says nothing.
	if err := decode(&next); next != nil || (err != nil && !errors.Is(err, io.EOF)) {
		return nil, errors.New("something follows the first document")
	}
	return document, nil
}

// exactNumbers keeps whole numbers as integers, which a float64 would round above 2^53.
func exactNumbers(value any) any {
	switch typed := value.(type) {
	case json.Number:
		if whole, err := typed.Int64(); err == nil {
			return whole
		}
		number, _ := typed.Float64() // Out of range is an infinity, which still compares.
		return number
	case []any:
		for i := range typed {
			typed[i] = exactNumbers(typed[i])
		}
	case map[string]any:
		for key := range typed {
			typed[key] = exactNumbers(typed[key])
		}
	}
	return value
}
