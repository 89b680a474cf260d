package migrate

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// Apply carries out a plan, and calls done after each file. It first creates the
// metadata if there is none. A failure ends it, and leaves applied what came before.
func (m *Migrator) Apply(ctx context.Context, plan *Plan, done func(Step)) error {
	if len(plan.Steps) == 0 {
		return nil
	}
	if err := m.ensureMetadata(ctx, plan.history); err != nil {
		return err
	}
	previous := plan.history.latest()
	for _, step := range plan.Steps {
		if err := m.applyStep(ctx, step, previous); err != nil {
			return err
		}
		done(step)
		previous = strconv.Itoa(step.Version)
	}
	return nil
}

// ensureMetadata stops at a history that only the new stream has brought to light, as the plan has not seen it.
func (m *Migrator) ensureMetadata(ctx context.Context, h history) error {
	if h.hasStream && h.hasTable {
		return nil
	}
	if err := m.initialize(ctx, h); err != nil || h.hasStream {
		return err
	}
	found := history{records: map[string]record{}}
	if err := found.read(ctx, m.Client.NewSession(), m.Project.stream); err != nil {
		return err
	}
	if current, ok := found.records[currentKey]; ok && current != h.records[currentKey] {
		return fmt.Errorf("%s had been dropped, and is back on a topic that has a history up to version %s: nothing was applied, so look at the status and apply again",
			m.Project.stream, current.version)
	}
	return nil
}

func (m *Migrator) applyStep(ctx context.Context, step Step, previous string) error {
	if err := context.Cause(ctx); err != nil {
		return fmt.Errorf("stopped before %s: %w", step.Path, err)
	}
	lasting := context.WithoutCancel(ctx) // An interrupted run still records how far it came.
	r := record{
		version: strconv.Itoa(step.Version), name: step.Name, state: string(Running), checksum: checksum(step.raw),
		startedOn: now(), previous: previous, errorReason: noReason,
	}
	if err := m.write(lasting, r); err != nil {
		return err
	}
	var failure error
	r.state = string(Migrated)
	session := m.Client.NewSession()
	for i, st := range step.Statements {
		if _, err := session.Execute(ctx, st.SQL); err != nil {
			r.state, r.errorReason = string(Failed), fmt.Sprintf("Failed to execute sql: %s. Error: %s", m.shown(st), m.cause(st, err))
			failure = fmt.Errorf("%w\nVersion %d failed at statement %d of %d%s", m.blame(st, err), step.Version, i+1, len(step.Statements), aftermath(i))
			break
		}
	}
	r.completedOn = now()
	return errors.Join(failure, m.write(lasting, r))
}

func aftermath(applied int) string {
	if applied == 0 {
		return "."
	}
	return ". What came before that stays applied, and the next apply starts the file from its top: take those statements out, or add IF NOT EXISTS."
}

func now() string { return strconv.FormatInt(time.Now().UnixMilli(), 10) }
