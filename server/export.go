package server

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"

	"ksqlworkbench/server/export"
	"ksqlworkbench/server/live"
)

const (
	// maxExports leaves the page some of the six connections that a browser opens to a host.
	maxExports = 4
	// progressEvery is the longest that a question about an export waits for its end.
	progressEvery = time.Second
	// exportPatience is how long a query waits for its download, and how long its end is remembered.
	exportPatience = 30 * time.Second
)

// brokenOff ends a file that lacks rows. The reply is cut off too, but a proxy can hide that.
const brokenOff = "\nINCOMPLETE: the export broke off here.\n"

type exportFormat struct {
	mediaType string
	writer    func(*bufio.Writer) export.Format
}

// exportFormats are named by their files' extensions.
var exportFormats = map[string]exportFormat{
	"csv":   {"text/csv; charset=utf-8", export.CSV},
	"jsonl": {jsonLines, export.JSONLines},
	"md":    {"text/markdown; charset=utf-8", export.Markdown},
}

// exports streams pull queries into downloads. A page learns nothing of a
// download that it starts, so an export has three routes: one opens the query,
// a link to the next saves the rows as they come, and the last tells the progress.
type exports struct {
	hub   *live.Hub
	slots chan struct{}
	jobs  sync.Map // of *exportJob, by id
}

type exportJob struct {
	pull     *live.Pull
	fileName string
	format   exportFormat
	// unclaimed gives the job up when it fires. Whoever stops it has the job.
	unclaimed *time.Timer
	rows      atomic.Int64
	// done is closed once end is filled in.
	done chan struct{}
	end  exportProgress
}

type exportProgress struct {
	Rows     int64    `json:"rows"`
	Done     bool     `json:"done"`
	Warnings []string `json:"warnings,omitempty"`
	// Error says why the file is incomplete, if it is.
	Error string `json:"error,omitempty"`
}

func newExports(hub *live.Hub) *exports {
	return &exports{hub: hub, slots: make(chan struct{}, maxExports)}
}

func (e *exports) start(c echo.Context, conn Connection) error {
	var request struct {
		live.Request
		Statement    int
		Name, Format string
	}
	if err := readJSON(c, &request); err != nil {
		return err
	}
	request.Connection, request.Format = conn.Name, cmp.Or(request.Format, "csv")
	format, known := exportFormats[request.Format]
	if !known {
		return echo.NewHTTPError(http.StatusBadRequest, fmt.Sprintf("There is no format %q: use csv, jsonl or md.", request.Format))
	}
	pull, err := e.open(c.Request().Context(), request.Request, request.Statement)
	if err != nil {
		return err
	}
	id := rand.Text()
	job := &exportJob{pull: pull, fileName: cmp.Or(request.Name, "rows") + "." + request.Format, format: format, done: make(chan struct{})}
	job.unclaimed = time.AfterFunc(exportPatience, func() {
		job.end.Error = "The browser did not start the download. Allow downloads from this site, and try again."
		e.finish(id, job)
	})
	e.jobs.Store(id, job)
	return c.JSON(http.StatusCreated, map[string]string{"id": id})
}

// open takes a slot, which finish gives back.
func (e *exports) open(ctx context.Context, request live.Request, statement int) (*live.Pull, error) {
	select {
	case e.slots <- struct{}{}:
	default:
		return nil, echo.NewHTTPError(http.StatusTooManyRequests,
			fmt.Sprintf("%d exports are running, which is the limit. Wait for one to end.", maxExports))
	}
	pull, err := e.hub.OpenPull(ctx, request, statement)
	if err == nil {
		return pull, nil
	}
	<-e.slots
	if errors.Is(err, live.ErrNotPull) {
		return nil, echo.NewHTTPError(http.StatusForbidden, err.Error())
	}
	return nil, echo.NewHTTPError(http.StatusUnprocessableEntity, err.Error())
}

func (e *exports) finish(id string, job *exportJob) {
	job.pull.Close()
	<-e.slots
	job.end.Rows, job.end.Done = job.rows.Load(), true
	close(job.done)
	time.AfterFunc(exportPatience, func() { e.jobs.Delete(id) })
}

var errExportGone = echo.NewHTTPError(http.StatusGone, "That export is over. Export the result again.")

func (e *exports) find(c echo.Context) (*exportJob, bool) {
	found, _ := e.jobs.Load(c.Param("id"))
	job, ok := found.(*exportJob)
	return job, ok
}

func (e *exports) download(c echo.Context, _ Connection) error {
	job, found := e.find(c)
	if !found || !job.unclaimed.Stop() {
		return errExportGone
	}
	defer e.finish(c.Param("id"), job)
	ctx := c.Request().Context()
	defer context.AfterFunc(ctx, job.pull.Stop)()

	err := job.write(c.Response())
	job.end.Warnings = job.pull.Warnings()
	if err == nil {
		return nil
	}
	if job.end.Error = err.Error(); ctx.Err() != nil {
		job.end.Error = "The download was cancelled."
	}
	fmt.Fprint(c.Response(), brokenOff)
	c.Response().Flush()
	panic(http.ErrAbortHandler)
}

// write holds one buffer of rows, so a slow download slows the query.
func (job *exportJob) write(w http.ResponseWriter) error {
	attach(w, job.fileName, job.format.mediaType)
	out := bufio.NewWriterSize(w, 64<<10)
	format := job.format.writer(out)
	format.Begin(job.pull.Columns(), false)
	err := job.pull.Read(func(values [][]byte) {
		format.Row(values, false)
		job.rows.Add(1)
	})
	return cmp.Or(err, out.Flush())
}

func (e *exports) showProgress(c echo.Context, _ Connection) error {
	job, found := e.find(c)
	if !found {
		return errExportGone
	}
	select {
	case <-job.done:
		return c.JSON(http.StatusOK, job.end)
	case <-time.After(progressEvery):
		return c.JSON(http.StatusOK, exportProgress{Rows: job.rows.Load()})
	}
}
