// Package rerun makes it safe to run a statement a second time.
//
// [Settle] compares a CREATE or an INSERT … SELECT with what the server has. One
// that matches is not sent. One that differs becomes a [Plan], which is carried
// out only after a yes. [Inserts] remembers which INSERT … VALUES have been run.
// [PlanDrop] is the first half of such a plan: it only drops.
//
// Everything is learnt from what any ksqlDB answers. Where that leaves a doubt,
// a statement is never called unchanged.
package rerun

import (
	"context"
	"crypto/rand"
	"fmt"
	"reflect"
	"strings"

	"ksqlworkbench/ksql"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/server/results"
)

// Statement is a statement with its variables filled in.
type Statement struct {
	Text string
	// Tree is nil if the text does not parse.
	Tree syntax.Statement
}

// Ask shows a plan and reports whether to carry it out. False leaves things as they are.
type Ask func(*Plan) (bool, error)

// Outcome is what became of a statement.
type Outcome struct {
	// Send says that nothing is in the statement's way, so the caller is to run
	// it as it is. Then Result holds at most warnings.
	Send   bool
	Result results.Result
}

// Settle deals with a statement if what it defines exists already. The session
// must not fill in variables again.
//
// A fault in the statement is a *syntax.Error in its text, and a plan that
// fails once it has begun is a [*Halt].
func Settle(ctx context.Context, session *ksql.Session, st Statement, ask Ask) (Outcome, error) {
	c := &comparison{catalog: catalog{session: session}, Statement: st, freeName: "TRIAL_" + rand.Text(), unfit: map[string]string{}}
	var agreed *Plan
	for {
		// Also after a yes, since anything may have changed while the user thought.
		v, err := c.judge(ctx)
		if err != nil || v.plan == nil {
			return v.Outcome, err
		}
		if !reflect.DeepEqual(v.plan, agreed) {
			yes, err := ask(v.plan)
			if err != nil || !yes {
				return v.plan.passedOver(), err
			}
			agreed = v.plan
			continue
		}
		revised, err := c.rehearse(ctx, agreed)
		if err != nil {
			return Outcome{}, err
		}
		if !revised {
			return agreed.carryOut(ctx, session)
		}
	}
}

// comparison is one statement being held against the server.
type comparison struct {
	catalog
	Statement
	// freeName is one that nothing has, under which the statement can be tried.
	freeName string
	// irreplaceable is set once the server has refused CREATE OR REPLACE.
	irreplaceable bool
	// unfit says why the server would refuse to start a dependant again, by its label.
	unfit map[string]string
}

// verdict is an outcome, or else the plan that would lead to one.
type verdict struct {
	Outcome
	plan *Plan
}

var send = verdict{Outcome: Outcome{Send: true}}

func (c *comparison) judge(ctx context.Context) (verdict, error) {
	switch tree := c.Tree.(type) {
	case *syntax.CreateSource:
		return c.judgeSource(ctx, tree)
	case *syntax.InsertSelect:
		return c.judgeInsert(ctx, tree)
	case *syntax.CreateType:
		return c.judgeType(ctx, tree)
	case *syntax.CreateConnector:
		return c.judgeConnector(ctx, tree)
	default:
		return send, nil
	}
}

func idle(message string, warnings ...string) verdict {
	return verdict{Outcome: Outcome{Result: results.Result{Message: message, Warnings: warnings, Idle: true}}}
}

func (v verdict) runBy(q *ksql.RunningQuery) verdict {
	v.Result.QueryID = q.ID
	return v
}

func unchanged(subject string) verdict { return idle(subject + " is unchanged") }

func leftAlone(subject string, warnings ...string) verdict {
	return idle(subject+" exists already, and was left as it is", warnings...)
}

// keptByIfNotExists answers a statement that asked for nothing to happen, though it differs.
func keptByIfNotExists(subject string, differences []Difference) verdict {
	return leftAlone(subject, fmt.Sprintf("It differs from this statement: %s. Remove IF NOT EXISTS to change it.", spell(differences)))
}

func list[T any](items []T, separator string, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return strings.Join(words, separator)
}
