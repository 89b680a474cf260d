package testrunner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"ksqlworkbench/ksql/engine"
	"ksqlworkbench/ksql/internal/wire"
	"ksqlworkbench/ksql/restapi"
	"ksqlworkbench/ksql/topic"
)

// A restRun is a case under way against the REST API of a running engine.
type restRun struct {
	*testCase
	bench     bench
	api       http.Handler
	responses []response
}

func (c *testCase) runOverREST(ctx context.Context) error {
	return onBench(engine.Config{Functions: c.functions}, func(b bench) error {
		r := &restRun{testCase: c, bench: b, api: restapi.New(b.Engine)}
		err := r.play(ctx)
		switch {
		case c.ExpectedError != nil:
			return c.ExpectedError.judgeReply(err, c.Statements[len(c.Statements)-1])
		case err != nil:
			return err
		}
		judge := outputJudge{bench: b, overREST: true, inexact: c.inexactNumbers()}
		return errors.Join(judge.all(ctx, c.Outputs), c.judgeResponses(r.responses))
	})
}

func (r *restRun) play(ctx context.Context) error {
	firstQuery := slices.IndexFunc(r.Statements, func(s string) bool { _, found := cutWords(s, "SELECT"); return found })
	if firstQuery < 0 {
		firstQuery = len(r.Statements)
	}
	queries := r.Statements[firstQuery:]
	if err := r.administer(ctx, strings.Join(r.Statements[:firstQuery], "\n")); err != nil {
		return err
	}
	if r.InputConditions.WaitForActivePushQuery {
		return r.produceDuring(ctx, queries)
	}
	if err := r.produce(ctx); err != nil {
		return err
	}
	if err := r.queryAll(ctx, queryResponse, queries); err != nil || !r.TestPullWithProtoFormat {
		return err
	}
	return r.queryAll(ctx, protoResponse, queries)
}

// administer sends the statements that are not queries, as one request.
func (r *restRun) administer(ctx context.Context, script string) error {
	statements, _ := engine.Parse(script, engine.Session{Properties: r.properties()}) // The request will say what is wrong.
	if err := r.bench.setUp(ctx, r.testCase, statements, false); err != nil || script == "" {
		return err
	}
	entities, err := r.start(ctx, "/ksql", wire.MediaV1, script).messages()
	for _, entity := range entities {
		r.responses = append(r.responses, response{adminResponse, entity})
	}
	if err != nil {
		return err
	}
	return r.bench.Drain(ctx)
}

// produce writes the inputs. The queries finish with each topic's before the
// next topic's are written, so that every run gives the same rows.
func (r *restRun) produce(ctx context.Context) error {
	inputs, err := r.bench.encode(r.Inputs)
	if err != nil {
		return err
	}
	var pending []topic.Record
	for i, in := range inputs {
		destination, err := r.bench.Log().Topic(ctx, in.Topic)
		if err != nil {
			return err
		}
		in.Partition = topic.PartitionOf(in.Key, destination.Partitions())
		if pending = append(pending, in.Record); i+1 < len(inputs) && inputs[i+1].Topic == in.Topic {
			continue
		}
		if err := errors.Join(destination.Append(ctx, pending...), r.bench.Drain(ctx)); err != nil {
			return err
		}
		pending = nil
	}
	return nil
}

func (r *restRun) produceDuring(ctx context.Context, queries []string) error {
	if len(queries) != 1 {
		return fmt.Errorf(`"waitForActivePushQuery" takes one query, and the case has %d`, len(queries))
	}
	query := r.start(ctx, "/query", wire.MediaV1, queries[0])
	defer query.hangUp()
	<-query.begun
	if err := r.produce(ctx); err != nil {
		return err
	}
	return r.keep(queryResponse, query)
}

func (r *restRun) queryAll(ctx context.Context, kind responseKind, queries []string) error {
	media := map[responseKind]string{queryResponse: wire.MediaV1, protoResponse: wire.MediaProtobuf}[kind]
	for _, sql := range queries {
		if err := r.keep(kind, r.start(ctx, "/query", media, sql)); err != nil {
			return err
		}
	}
	return nil
}

func (r *restRun) keep(kind responseKind, query *call) error {
	messages, err := query.messages()
	r.responses = append(r.responses, responseOf(kind, messages))
	return err
}

func (r *restRun) start(ctx context.Context, path, media, sql string) *call {
	// A case may have settings of ksqlDB's own servers, which no request can carry.
	properties := r.properties()
	maps.DeleteFunc(properties, func(name, _ string) bool { return engine.CheckPropertyName(name) != nil })
	return startCall(ctx, r.api, path, media, wire.StatementRequest{SQL: sql, Properties: properties})
}
