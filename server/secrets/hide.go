package secrets

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"ksqlworkbench/ksql"
)

// A hider goes only where Kafka Connect's words end up. A password such as
// "kafka" is also part of names that must stay as they are.
type hider struct{ replacer *strings.Replacer }

func newHider(secrets map[string]string) hider {
	var spellings []string
	for _, value := range secrets {
		quoted := strconv.Quote(value)
		spellings = append(spellings, value, quoted[1:len(quoted)-1], strings.ReplaceAll(value, "'", "''"), url.QueryEscape(value))
	}
	slices.SortFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // One may hold another.
	var pairs []string
	for _, spelling := range spellings {
		pairs = append(pairs, spelling, "[hidden]")
	}
	return hider{strings.NewReplacer(pairs...)}
}

func (h hider) in(texts ...*string) {
	for _, text := range texts {
		*text = h.replacer.Replace(*text)
	}
}

func (h hider) inError(err error, wasFilled bool) {
	if refusal, ok := errors.AsType[*ksql.Error](err); ok {
		h.in(&refusal.Message, &refusal.Hint, &refusal.Statement)
		if wasFilled { // Its place is in text that the caller does not have.
			refusal.Span = nil
		}
	}
}

func (h hider) inEntities(entities ksql.Entities) {
	for _, entity := range entities {
		header := entity.Header()
		h.in(&header.StatementText)
		for i := range header.Warnings {
			h.in(&header.Warnings[i].Message)
		}
		switch entity := entity.(type) {
		case *ksql.CreatedConnector:
			for name, value := range entity.Info.Config {
				entity.Info.Config[name] = h.replacer.Replace(value)
			}
		case *ksql.ConnectorDescription:
			h.in(&entity.Status.Connector.Trace)
			for i := range entity.Status.Tasks {
				h.in(&entity.Status.Tasks[i].Trace)
			}
		case *ksql.WarningEntity:
			h.in(&entity.Message)
		case *ksql.UnknownEntity:
			entity.JSON = []byte(h.replacer.Replace(string(entity.JSON)))
		}
	}
}
