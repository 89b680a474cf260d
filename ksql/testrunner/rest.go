package testrunner

import (
	"context"
	"errors"
)

func (c *testCase) runOverREST(context.Context) error { return errors.New("REST cases cannot run yet") }
