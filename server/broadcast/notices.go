package broadcast

import (
	"cmp"
	"slices"

	"ksqlworkbench/server/live"
)

// withoutCause words the notices whose own text ends in a cause. That can name a host, which is not for a view link.
var withoutCause = map[string]string{
	"behind":  "A query that feeds it has not caught up, so the newest changes may be missing.",
	"partial": "Windows that have left the table's topic may be missing.",
}

// withNotice keeps the newest of each kind. It leaves out a wait, which Status.Behind tells of for as long as it lasts.
func withNotice(notices []live.Notice, notice live.Notice) []live.Notice {
	if notice.Kind == "waiting" {
		return notices
	}
	notice.Message = cmp.Or(withoutCause[notice.Kind], notice.Message)
	return append(slices.DeleteFunc(slices.Clone(notices), func(n live.Notice) bool { return n.Kind == notice.Kind }), notice)
}
