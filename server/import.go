package server

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/ksql/importer"
	"ksqlworkbench/server/audit"
	"ksqlworkbench/server/imports"
	"ksqlworkbench/server/results"
)

// maxPreview has room for the part of a file that the page sends, and its options.
const maxPreview = 4 << 20

// importFile sends its progress before its reply, a line at a time, to a client that accepts jsonLines.
func (s *Server) importFile(c echo.Context, conn Connection) error {
	ctx, id, done, err := s.imports.Start(c.Request().Context())
	if err != nil {
		return echo.NewHTTPError(http.StatusTooManyRequests, err.Error())
	}
	defer done()
	job, form, err := readImport(c, conn)
	if err != nil {
		return err
	}
	defer form.Close()
	if !strings.Contains(c.Request().Header.Get("Accept"), jsonLines) {
		reply := s.runImport(ctx, conn, job, form)
		return c.JSON(reply.Status, reply)
	}
	job.OnProgress = func(progress importer.Progress) {
		// A failed write means that the client has gone, which ends ctx.
		_ = sendLine(c.Response(), map[string]any{"id": id, "progress": progress})
	}
	return sendLine(c.Response(), s.runImport(ctx, conn, job, form))
}

func (s *Server) runImport(ctx context.Context, conn Connection, job importer.Import, form *imports.Form) imports.Reply {
	if form.DryRun {
		return imports.Run(ctx, job, form, clusterOf(conn))
	}
	end, err := s.config.Audit.Begin(ctx, audit.Change{Connection: conn.Name, Action: "import", Target: job.Source, Details: job.File.Name})
	if err != nil {
		return imports.Reply{Status: http.StatusInternalServerError, Message: results.Sentence(err)}
	}
	reply := imports.Run(audit.InBulk(ctx), job, form, clusterOf(conn))
	switch {
	case reply.Status == http.StatusOK:
		end(audit.Done, reply.Message)
	case reply.Unsure > 0:
		end(audit.Unknown, reply.Message)
	default:
		end(audit.Failed, reply.Message)
	}
	return reply
}

// stopImport leaves it to the import's own reply to say how far that came.
func (s *Server) stopImport(c echo.Context, _ Connection) error {
	s.imports.Stop(c.Param("id"))
	return c.NoContent(http.StatusNoContent)
}

// previewImport is sent a file's start, with ?cut if there is more.
func previewImport(c echo.Context, conn Connection) error {
	c.Request().Body = http.MaxBytesReader(c.Response(), c.Request().Body, maxPreview)
	job, form, err := readImport(c, conn)
	if err != nil {
		return err
	}
	defer form.Close()
	job.Source, job.File.Cut = c.QueryParam("source"), c.QueryParams().Has("cut")
	preview, err := job.Preview(c.Request().Context())
	if err != nil {
		return badGateway(err)
	}
	cluster := clusterOf(conn)
	if preview.Local {
		cluster = ""
	}
	return c.JSON(http.StatusOK, map[string]any{"preview": preview, "cluster": cluster})
}

func readImport(c echo.Context, conn Connection) (importer.Import, *imports.Form, error) {
	form, err := imports.ReadForm(c.Response(), c.Request())
	_, overLimit := errors.AsType[*http.MaxBytesError](err)
	switch _, bad := errors.AsType[imports.BadForm](err); {
	case overLimit, errors.Is(err, importer.ErrTooLarge):
		err = echo.NewHTTPError(http.StatusRequestEntityTooLarge, err.Error())
	case bad:
		err = echo.NewHTTPError(http.StatusBadRequest, err.Error())
	case err == nil:
		return importer.Import{Client: conn.Client, Source: pathName(c, "name"), File: form.File, Options: form.Options}, form, nil
	}
	return importer.Import{}, nil, err
}

// clusterOf names a connection on which a write needs a yes, and is otherwise empty.
func clusterOf(conn Connection) string {
	if !conn.AskBeforeWrite {
		return ""
	}
	return conn.Name + " (" + conn.Where + ")"
}

// listImportTargets names the streams and tables that can be written to.
func (s *Server) listImportTargets(c echo.Context, conn Connection) error {
	catalog, err := s.catalogs.refresh(c.Request().Context(), conn)
	if err != nil {
		return badGateway(err)
	}
	names := []string{}
	for name, source := range catalog.Sources {
		if !source.Window.Present() && !source.ReadOnly && name != "KSQL_PROCESSING_LOG" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return c.JSON(http.StatusOK, names)
}
