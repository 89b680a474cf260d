package assist

func keywords(phrases ...string) []Option {
	options := make([]Option, len(phrases))
	for i, phrase := range phrases {
		options[i] = Option{Kind: Keyword, Label: phrase, Insert: phrase}
		if help, ok := keywordHelp[phrase]; ok {
			options[i].help = func() *Help { return &Help{Title: phrase, Doc: help.doc, Example: help.example} }
		}
	}
	return options
}

// keywordHelp explains what other SQLs do not have.
var keywordHelp = map[string]struct{ doc, example string }{
	"EMIT CHANGES": {"Makes a push query, which gives each new row or update until you stop it.", "SELECT * FROM clicks EMIT CHANGES;"},
	"EMIT FINAL":   {"Gives each window's result once, when a later record closes the window.", ""},
	"PARTITION BY": {"Gives a stream a new key.", "SELECT * FROM clicks PARTITION BY page"},
	"WINDOW":       {"Aggregates each key apart for each span of time. It needs a `GROUP BY`.", "WINDOW TUMBLING (SIZE 1 MINUTE)"},
	"TUMBLING":     {"Windows of one size that do not overlap. A row is in exactly one.", "WINDOW TUMBLING (SIZE 1 MINUTE)"},
	"HOPPING":      {"Windows of one size that start at a fixed step. A row can be in several.", "WINDOW HOPPING (SIZE 5 MINUTES,\n  ADVANCE BY 1 MINUTE)"},
	"SESSION":      {"A window that lasts until its key has had no row for the given gap.", "WINDOW SESSION (30 MINUTES)"},
	"GRACE PERIOD": {"How long after its end a window still takes late rows.", "GRACE PERIOD 30 SECONDS"},
	"RETENTION":    {"How long a window is kept for pull queries.", "RETENTION 7 DAYS"},
	"WITHIN":       {"How far apart in time the rows of two streams may be and still join.", "WITHIN 1 HOUR GRACE PERIOD 5 MINUTES"},
	"KEY":          {"Reads this column of a stream from the record's key.", ""},
	"PRIMARY KEY":  {"Reads this column of a table from the record's key. A later row replaces the one with the same key.", ""},
	"HEADERS":      {"Fills this column with all of the record's headers.", "h ARRAY<STRUCT<key STRING, value BYTES>> HEADERS"},
	"HEADER":       {"Fills this column with the last header of one name.", "trace BYTES HEADER('trace-id')"},
	"DELETE TOPIC": {"Also deletes the topic, and all records in it.", ""},
	"PRINT":        {"Shows the raw records of a topic.", "PRINT 'clicks' FROM BEGINNING LIMIT 10;"},
	"DEFINE":       {"Sets a variable, which later statements use as `${name}`.", "DEFINE format = 'JSON';"},
}
