package server

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql/serde/registry"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/server/browse"
	"ksqlworkbench/server/export"
)

// browsing gives a handler its topic, with the sources as they were last read.
func (s *Server) browsing(handler func(echo.Context, *browse.Topic) error) echo.HandlerFunc {
	return s.onTopic(func(c echo.Context, conn Connection, t topic.Topic) error {
		return handler(c, s.browse(conn, t))
	})
}

func (s *Server) browse(conn Connection, t topic.Topic) *browse.Topic {
	return &browse.Topic{Topic: t, Registry: registry.Of(conn.Registry, t.Name()), Sources: s.catalogs.current(conn).Sources}
}

// showFormats is the first that a topic's page asks, so it reads the sources afresh.
func (s *Server) showFormats(c echo.Context, conn Connection, t topic.Topic) error {
	_, _ = s.catalogs.refresh(c.Request().Context(), conn) // Without ksqlDB there is still the guess.
	choices, err := s.browse(conn, t).Choices(c.Request().Context())
	if err != nil && !errors.Is(err, topic.ErrDenied) { // The offsets and the groups may still be shown.
		return err
	}
	return c.JSON(http.StatusOK, choices)
}

// scanRecords answers with a line of JSON for each report. Closing the request stops it.
func scanRecords(c echo.Context, t *browse.Topic) error {
	var request browse.Request
	if err := readJSON(c, &request); err != nil {
		return err
	}
	reply := c.Response()
	err := t.Scan(c.Request().Context(), request, func(progress browse.Progress) error { return sendLine(reply, progress) })
	if err != nil && reply.Committed {
		return sendLine(reply, map[string]string{"error": err.Error()})
	}
	return err
}

func placeIn(c echo.Context) (at browse.Place, err error) {
	if echo.PathParamsBinder(c).MustInt("partition", &at.Partition).MustInt64("offset", &at.Offset).BindError() != nil {
		return at, browse.Mistake("A partition and an offset are whole numbers.")
	}
	return at, nil
}

func queryJSON(c echo.Context, name string, into any) error {
	if err := json.Unmarshal([]byte(c.QueryParam(name)), into); err != nil {
		return browse.Mistake(fmt.Sprintf("The %s is not the JSON that was expected: %v", name, err))
	}
	return nil
}

// showRecord gives the start of each text or, with ?whole, all of it.
func showRecord(c echo.Context, t *browse.Topic) error {
	var formats browse.Formats
	at, err := placeIn(c)
	if err := cmp.Or(err, queryJSON(c, "formats", &formats)); err != nil {
		return err
	}
	length := browse.DetailLength
	if c.QueryParams().Has("whole") {
		length = browse.WholeLength
	}
	record, err := t.Show(c.Request().Context(), at, formats, length)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, record)
}

// downloadBytes gives a record's key or its value as it is stored, or the Range of it that is asked for.
func downloadBytes(c echo.Context, t *browse.Topic) error {
	at, err := placeIn(c)
	if err != nil {
		return err
	}
	r, err := t.Record(c.Request().Context(), at)
	if err != nil {
		return err
	}
	part := c.Param("part")
	data := map[string][]byte{"key": r.Key, "value": r.Value}[part]
	if data == nil {
		return echo.NewHTTPError(http.StatusNotFound, "The record has no "+part+".")
	}
	attach(c.Response(), fmt.Sprintf("%s-%d-%d-%s.bin", t.Name(), at.Partition, at.Offset, part), echo.MIMEOctetStream)
	http.ServeContent(c.Response(), c.Request(), "", time.Time{}, bytes.NewReader(data))
	return nil
}

func exportRecords(c echo.Context, t *browse.Topic) error {
	var selection browse.Selection
	if err := queryJSON(c, "selection", &selection); err != nil {
		return err
	}
	extension := c.QueryParam("as")
	format := map[string]func(*bufio.Writer) export.Format{"csv": export.CSV, "jsonl": export.JSONLines}[extension]
	if format == nil {
		return browse.Mistake("Records are exported as csv or jsonl.")
	}
	attach(c.Response(), t.Name()+"."+extension, echo.MIMEOctetStream)
	out := bufio.NewWriter(c.Response())
	switch err := t.Export(c.Request().Context(), selection, format(out)); {
	case err == nil:
		return out.Flush()
	case c.Response().Committed:
		panic(http.ErrAbortHandler) // The browser then says that the download failed.
	default:
		c.Response().Header().Del("Content-Disposition")
		c.Response().Header().Del("Content-Type")
		return err
	}
}

func produceRecord(c echo.Context, t *browse.Topic) error {
	var draft browse.Draft
	if err := readJSON(c, &draft); err != nil {
		return err
	}
	at, err := t.Produce(c.Request().Context(), draft)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, at)
}
