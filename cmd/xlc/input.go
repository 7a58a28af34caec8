package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xlc-vm/xlc/base"
)

// readInput returns the text that --input gives, or nil if it gives none.
func (a *app) readInput(flag string, scripts ...string) (base.JSON, error) {
	file, inFile := strings.CutPrefix(flag, "@")
	switch {
	case flag == "":
		return nil, nil
	case strings.HasSuffix(flag, ".csv") || strings.HasSuffix(flag, ".tsv"):
		return nil, fmt.Errorf("--input takes JSON; only xlc batch reads a table such as %s", file)
	case !inFile && (strings.HasSuffix(flag, ".json") || strings.HasSuffix(flag, ".jsonl")):
		return nil, fmt.Errorf("--input takes JSON; to read a file, write --input @%s", flag)
	case !inFile:
		return base.JSON(flag), nil
	case file == standardStream && slices.Contains(scripts, standardStream):
		return nil, errors.New("the script and its input cannot both come from standard input")
	}
	text, err := a.readFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the input: %w", err)
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), nil
}

// readRecords splits what --input gives into its JSON values.
func (a *app) readRecords(flag string, scripts ...string) ([]any, error) {
	text, err := a.readInput(flag, scripts...)
	if text == nil {
		return nil, err
	}
	return splitRecords(text)
}

func splitRecords(text []byte) (records []any, err error) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var record base.JSON
		switch err := decoder.Decode(&record); {
		case err == nil:
			records = append(records, record)
		case !errors.Is(err, io.EOF):
			return nil, fmt.Errorf("record %d of the input is not JSON: %w", len(records)+1, err)
		case len(records) == 0:
			return nil, errors.New("the input has no record")
		default:
			return records, nil
		}
	}
}
