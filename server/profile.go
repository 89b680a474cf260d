package server

import (
	"context"
	"crypto/rand"
	"net/http"
	"sync/atomic"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/topic"
	"ksqlworkbench/server/browse"
)

const printedNote = "This connection reaches only ksqlDB, so the sample is PRINT's text of the oldest records. " +
	"Its formats are a guess, and newer records may differ."

// profiles keeps the last sample, so that a change to the statement is tried on the same records, and at once.
type profiles struct {
	*Server
	last atomic.Pointer[keptSample]
}

type keptSample struct {
	id string
	*profile.Sample
}

type profileRequest struct {
	// Sample is the id from an earlier reply. If that one is gone, another is taken in Formats.
	Sample string `json:"sample"`
	// Formats are guessed if they are missing.
	Formats *browse.Formats `json:"formats"`
	Options profile.Options `json:"options"`
	// Statement, if it is there, is tried in place of one that is written by Options.
	Statement *string `json:"statement"`
}

type profileReply struct {
	Sample  string `json:"sample"`
	Sampled int    `json:"sampled"`
	*profile.Profile
}

func (ps *profiles) show(c echo.Context, conn Connection) error {
	var request profileRequest
	if err := readJSON(c, &request); err != nil {
		return err
	}
	sample, err := ps.sample(c, conn, request)
	if err != nil {
		return err
	}
	reply := profileReply{sample.id, len(sample.Records), new(profile.Profile)}
	switch env := ps.catalogs.current(conn).Env; {
	case reply.Sampled == 0:
		return c.JSON(http.StatusOK, reply)
	case request.Statement != nil:
		reply.Profile, err = sample.Try(env, *request.Statement)
	default:
		reply.Profile, err = sample.Profile(env, request.Options)
	}
	if err != nil {
		return echo.NewHTTPError(http.StatusBadGateway, err.Error())
	}
	if conn.Topics == nil {
		reply.Notes = append(reply.Notes, printedNote)
	}
	return c.JSON(http.StatusOK, reply)
}

func (ps *profiles) sample(c echo.Context, conn Connection, request profileRequest) (*keptSample, error) {
	ctx, name := c.Request().Context(), c.Param("topic")
	if last := ps.last.Load(); last != nil && last.id == request.Sample && last.Topic == name {
		return last, nil
	}
	if err := topic.ValidateName(name); err != nil {
		return nil, echo.NewHTTPError(http.StatusBadRequest, err.Error())
	}
	kept := &keptSample{id: rand.Text()}
	var err error
	if conn.Topics != nil {
		err = ps.browsing(func(_ echo.Context, t *browse.Topic) (err error) {
			kept.Sample, err = sampleIn(ctx, t, request.Formats)
			return err
		})(c)
	} else if kept.Sample, err = browse.PrintedSample(ctx, conn.Client, name); err != nil {
		err = echo.NewHTTPError(http.StatusBadGateway, "PRINT failed: "+causeOf(err))
	}
	if err != nil {
		return nil, err
	}
	ps.last.Store(kept)
	return kept, nil
}

// sampleIn refuses a guess that is in doubt, since nobody has seen what it makes of the records.
func sampleIn(ctx context.Context, t *browse.Topic, formats *browse.Formats) (*profile.Sample, error) {
	if formats != nil {
		return t.Sample(ctx, *formats)
	}
	choices, err := t.Choices(ctx)
	switch {
	case err != nil:
		return nil, err
	case choices.Doubt != "":
		return nil, echo.NewHTTPError(http.StatusConflict, choices.Doubt)
	}
	return t.Sample(ctx, choices.Guessed)
}
