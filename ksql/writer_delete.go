package ksql

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"ksqlworkbench/ksql/internal/deleter"
)

// Delete is [Writer.Delete] with a writer of its own, which it closes.
func Delete[T any](ctx context.Context, client *Client, table string, keys ...T) error {
	w, err := NewWriter[T](ctx, client, table)
	if err != nil {
		return err
	}
	return errors.Join(w.Delete(ctx, keys...), w.Close())
}

// Delete removes the table's rows that have these keys, if there are any. It reads only their key fields.
//
// KSQL has no DELETE, so the first call declares a stream named DELETING_KEYS_… over the
// table's topic, and tombstones are inserted through that. [Writer.Close] drops it.
func (w *Writer[T]) Delete(ctx context.Context, keys ...T) error {
	switch {
	case !w.isTable():
		return fmt.Errorf("%s is a stream, and only a table has keys to delete", w.source.Name)
	case len(w.source.WriteQueries) > 0:
		return fmt.Errorf("the query %s writes %s and would keep the key: delete from the table that it reads", w.source.WriteQueries[0].ID, w.source.Name)
	}
	encoded, err := w.encodeAll(w.keys, keys)
	if err != nil || len(keys) == 0 {
		return err
	}
	w.deleting.RLock()
	defer w.deleting.RUnlock()
	stream, err := w.deleterStream(ctx)
	if err != nil {
		return err
	}
	return w.client.insertAll(ctx, stream, w.keys.Columns, encoded)
}

func (w *Writer[T]) deleterStream(ctx context.Context) (string, error) {
	w.declaring.Lock()
	defer w.declaring.Unlock()
	if w.deleter != "" || ctx.Err() != nil {
		return w.deleter, context.Cause(ctx)
	}
	stream := "DELETING_KEYS_" + rand.Text()
	table := deleter.Table{Name: w.source.Name, Topic: w.source.Topic, KeyFormat: w.source.KeyFormat, Keys: w.keys.Columns, With: w.with}
	ctx = context.WithoutCancel(ctx) // Whatever is created must be known, to be dropped. The client limits each wait.
	if _, err := w.client.Execute(ctx, table.Declare(stream)); err != nil {
		return "", fmt.Errorf("declare a stream over the topic of %s: %w", table.Name, err)
	}
	declared, err := w.client.Describe(ctx, stream)
	if err == nil && declared.TopicPlace != w.source.TopicPlace {
		err = fmt.Errorf("the name %s has come to mean another topic than that of %s", table.Topic, table.Name)
	}
	if err != nil {
		return "", errors.Join(err, w.client.dropDeleter(stream))
	}
	w.deleter = stream
	return stream, nil
}

// Close drops the stream that Delete declared, if it did. Call it before closing the client.
func (w *Writer[T]) Close() error {
	w.deleting.Lock()
	defer w.deleting.Unlock()
	if w.deleter == "" {
		return nil
	}
	stream := w.deleter
	w.deleter = ""
	return w.client.dropDeleter(stream)
}

func (c *Client) dropDeleter(stream string) error {
	if _, err := c.Execute(context.Background(), "DROP STREAM IF EXISTS "+stream+";"); err != nil {
		return fmt.Errorf("the stream %s is left, and can be dropped, but not with DELETE TOPIC: %w", stream, err)
	}
	return nil
}
