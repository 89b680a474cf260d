package kafka

import "context"

// Ping asks a broker for a sign of life, on a connection that is kept. It is cheap, and needs no permission.
func (l *Log) Ping(ctx context.Context) error {
	asking, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	return classify(ctx, l.client.Ping(asking))
}
