package engine

import "context"

// Step is Next for a test of a pipeline. It never waits for records: once a
// push query has read all that there are, the batch is empty.
func (c *Cursor) Step(ctx context.Context) (Batch, error) {
	t, readsTopics := c.rows.(*topicRows)
	if !readsTopics || t.bounded {
		return c.Next(ctx)
	}
	var err error
	if t.idle {
		t.idle, err = false, t.poll(ctx)
	}
	for c.batch.Rows = c.batch.Rows[:0]; err == nil && !t.idle && c.batch.End == NotEnded && len(c.batch.Rows) == 0; {
		err = c.step(ctx)
	}
	batch := c.batch
	c.batch.Notices = nil
	return batch, err
}

// HaltGenerators stops the connectors that there are from writing, so that a
// test's input can drain. They stay in the catalog. It returns their topics.
func (e *Engine) HaltGenerators() (topics []string) {
	e.changing.Lock()
	defer e.changing.Unlock()
	for connector, generators := range e.now.Load().generators {
		for _, g := range generators {
			g.worker.stop()
		}
		topics = append(topics, connector.Generates.Topic)
	}
	return topics
}
