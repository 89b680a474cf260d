package live

import (
	"context"
	"errors"
)

// errDeclined ends a run whose question was answered with no.
var errDeclined = errors.New("the user said no")

// ask sends a TypeAsk and waits. It reports whether the answer is a yes, as opposed to a skip.
func (r *run) ask(ctx context.Context, st *statement, question Message) (yes bool, err error) {
	r.asked++
	question.Type, question.Ask = TypeAsk, r.asked
	r.send(st.index, question)
	for {
		select {
		case <-ctx.Done():
			return false, errDeclined
		case reply := <-r.replies:
			if reply.Ask != r.asked {
				continue
			}
			if reply.Answer != AnswerYes && reply.Answer != AnswerSkip {
				return false, errDeclined
			}
			return reply.Answer == AnswerYes, nil
		}
	}
}
