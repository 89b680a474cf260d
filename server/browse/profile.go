package browse

import (
	"context"

	"ksqlworkbench/ksql/plan"
	"ksqlworkbench/ksql/profile"
	"ksqlworkbench/ksql/serde"
	"ksqlworkbench/ksql/syntax"
	"ksqlworkbench/ksql/types"
)

// profileSample is how many records a profile is made of.
const profileSample = 1000

// Sample returns the newest records, to be profiled in some formats.
func (t *Topic) Sample(ctx context.Context, formats Formats) (*profile.Sample, error) {
	v, err := t.view(formats)
	if err != nil {
		return nil, err
	}
	records, err := t.newest(ctx, profileSample)
	if err != nil {
		return nil, err
	}
	sample := &profile.Sample{Topic: t.Name(), Records: records, Registry: t.Registry}
	v.describe(sample)
	if source := t.Sources[v.source]; source != nil && declaredBy(source).Window == formats.Window {
		sample.Window = source.Window
	}
	return sample, nil
}

// describe says how a sample's bytes are to be read. Text that no source declares may turn out to be DELIMITED.
func (v *view) describe(sample *profile.Sample) {
	sample.Key, sample.Value = v.key.encoding(), v.value.encoding()
	sample.Window = plan.Windowing{Type: map[Windowing]syntax.WindowType{TimeWindow: syntax.Tumbling, SessionWindow: syntax.Session}[v.key.window]}
	if v.value.format != String || v.value.columns != nil {
		return
	}
	_, values := bytesIn(sample.Records)
	if delimiter := profile.Delimiter(values); delimiter != nil {
		sample.Value = profile.Encoding{Format: serde.Format{Name: serde.Delimited, Delimiter: delimiter}}
	}
}

func (s *side) encoding() profile.Encoding {
	switch kind, isNumber := numberKinds[s.format]; {
	case isNumber:
		return profile.Encoding{Kind: kind}
	case s.format == String:
		return profile.Encoding{Kind: types.String}
	case s.format == Hex:
		return profile.Encoding{Kind: types.Bytes}
	case s.format == Mixed:
		return profile.Encoding{}
	default:
		return profile.Encoding{Format: s.serdeFormat(s.format), Columns: s.columns}
	}
}
