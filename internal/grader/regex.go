package grader

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// pattern matches a stream. The regexp package is slow on one, so it is shown only
// the text around a literal that every match holds.
type pattern struct {
	*regexp.Regexp
	tree    *syntax.Regexp
	literal []byte
}

func compilePattern(text string) (*pattern, error) {
	compiled, err := regexp.Compile(text)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return &pattern{Regexp: compiled, tree: tree, literal: []byte(requiredLiteral(tree))}, nil
}

// matchesAnything reports whether the pattern matches the empty text on no condition.
func (p *pattern) matchesAnything() bool {
	return p.MatchString("") && !anyNode(p.tree, func(node *syntax.Regexp) bool {
		return node.Op >= syntax.OpBeginLine && node.Op <= syntax.OpNoWordBoundary
	})
}

// matches may read the content more than once.
func (p *pattern) matches(open func() io.Reader) bool {
	if !anyNode(p.tree, crossesLines) {
		if matched, decided := p.matchesLines(open()); decided {
			return matched
		}
	}
	if index(open(), p.literal) < 0 {
		return false
	}
	start, in := index(open(), []byte(leadingLiteral(p.tree))), open()
	if start < 0 {
		return false
	}
	_, err := io.CopyN(io.Discard, in, start)
	return err == nil && p.MatchReader(bufio.NewReaderSize(in, blockBytes))
}

// matchesLines gives up at a line that is longer than its buffer.
func (p *pattern) matchesLines(in io.Reader) (matched, decided bool) {
	buffer := make([]byte, blockBytes)
	for held := 0; ; {
		n, err := io.ReadFull(in, buffer[held:])
		if err != nil {
			atEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
			return atEnd && p.matchesBlock(buffer[:held+n]), true
		}
		end := bytes.LastIndexByte(buffer, '\n')
		if end < 0 || p.matchesBlock(buffer[:end]) {
			return end >= 0, end >= 0
		}
		held = copy(buffer, buffer[end+1:])
	}
}

func (p *pattern) matchesBlock(lines []byte) bool {
	for more := true; more; {
		at := bytes.Index(lines, p.literal)
		if at < 0 {
			return false
		}
		var line []byte
		line, lines, more = bytes.Cut(lines[bytes.LastIndexByte(lines[:at], '\n')+1:], []byte("\n"))
		if p.Match(line) {
			return true
		}
	}
	return false
}

func anyNode(node *syntax.Regexp, test func(*syntax.Regexp) bool) bool {
	return test(node) || slices.ContainsFunc(node.Sub, func(sub *syntax.Regexp) bool { return anyNode(sub, test) })
}

// crossesLines reports whether a node can tell a line from the whole text.
func crossesLines(node *syntax.Regexp) bool {
	switch node.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return true
	case syntax.OpLiteral:
		return slices.Contains(node.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(node.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return true
			}
		}
	}
	return false
}

// leadingLiteral is text that every match starts with, which may be none.
func leadingLiteral(node *syntax.Regexp) string {
	for node.Op == syntax.OpConcat || node.Op == syntax.OpCapture {
		node = node.Sub[0]
	}
	if node.Op != syntax.OpLiteral {
		return ""
	}
	return requiredLiteral(node)
}

// requiredLiteral is the longest text that every match is sure to hold, which may be none.
func requiredLiteral(node *syntax.Regexp) (longest string) {
	switch node.Op {
	case syntax.OpLiteral:
		// U+FFFD also matches any byte that is not UTF-8.
		if node.Flags&syntax.FoldCase == 0 && !slices.Contains(node.Rune, utf8.RuneError) {
			return string(node.Rune)
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range node.Sub {
			if literal := requiredLiteral(sub); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}
