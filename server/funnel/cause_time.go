package funnel

// A count of seconds lies between these from 2001 to 2286. As milliseconds, that is early in 1970.
const fewestSeconds, mostSeconds = 1e9, 1e10

// timesInSeconds tells of a source whose time column seems to be in the wrong unit. No record is
// lost to that, but each window and grace period is a thousand times as long as was meant.
func (e *evidence) timesInSeconds() Sentence {
	for _, step := range e.steps {
		if step.Source == nil || len(step.Samples) == 0 {
			continue
		}
		if t := step.Samples[0].Time; t >= fewestSeconds && t < mostSeconds {
			return say("A row of ", name(step.Source.Name), " has the time ", at(t), ", which as seconds would be ", at(t*1000),
				". The column that ", code("TIMESTAMP"), " names must hold milliseconds.")
		}
	}
	return nil
}
