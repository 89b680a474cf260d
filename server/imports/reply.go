package imports

import (
	"context"
	"errors"
	"net/http"

	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/server/results"
)

// A Reply says how an import ended.
type Reply struct {
	// Status is the HTTP status, which a reply that began with progress cannot have in its header.
	Status  int    `json:"status"`
	Message string `json:"message"`
	// Create is the statement that has made the target, or would.
	Create string `json:"create,omitempty"`
	importer.Outcome
	*importer.Refusal
}

// Run checks an import and carries it out. cluster names a real one, on which that needs a yes.
func Run(ctx context.Context, job importer.Import, form *Form, cluster string) Reply {
	if err := job.Options.Validate(); err != nil {
		return Reply{Status: http.StatusBadRequest, Message: results.Sentence(err)}
	}
	plan, err := job.Check(ctx)
	if refusal, ok := errors.AsType[*importer.Refusal](err); ok {
		return Reply{Status: http.StatusUnprocessableEntity, Message: results.Sentence(err) + " " + refusal.Summary(), Refusal: refusal}
	}
	if err != nil {
		return Reply{Status: statusOf(err), Message: results.Sentence(err) + " Nothing was written."}
	}
	reply := Reply{Status: http.StatusOK, Create: plan.Create, Outcome: plan.Outcome()}
	switch {
	case form.DryRun:
		reply.Message = plan.Checked()
	case cluster != "" && !plan.Target.Local && !form.Yes:
		reply.Status, reply.Message = http.StatusPreconditionRequired, plan.Question(cluster)+" Add the field yes=true to agree."
	default:
		outcome, err := plan.Write(ctx)
		if reply.Outcome, reply.Message = outcome, outcome.String(); err != nil {
			reply.Status, reply.Message = statusOf(err), results.Sentence(err)+" "+reply.Message
		}
	}
	return reply
}

func statusOf(err error) int {
	if errors.Is(err, importer.ErrStopped) {
		return http.StatusConflict
	}
	return http.StatusBadGateway
}
