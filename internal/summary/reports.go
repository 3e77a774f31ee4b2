package summary

import (
	"cmp"
	"slices"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

// maxLabelValues is how many values of one label are counted.
const maxLabelValues = 64

// reportTally holds the scores and labels of graded trials. Graders choose their names, so there can be any number.
type reportTally struct {
	scores firstKeys[series]
	labels firstKeys[firstKeys[int32]]
	// scoreReports and labelReports count every report, held or not.
	scoreReports, labelReports int
}

func (t *reportTally) add(r *record.Record) {
	t.scoreReports += len(r.Scores)
	t.labelReports += len(r.Labels)
	for name, value := range r.Scores {
		if !isFinite(value) {
			continue
		}
		if s := t.scores.at(clipName(name, maxNameLength), maxReports); s != nil {
			s.add(value)
		}
	}
	for name, value := range r.Labels {
		if values := t.labels.at(clipName(name, maxNameLength), maxReports); values != nil {
			if trials := values.at(clipName(value, maxNameLength), maxLabelValues); trials != nil {
				*trials++
			}
		}
	}
}

func (t *reportTally) namedScores(omitted *v1alpha1.Omitted) []v1alpha1.NamedScore {
	var scores []v1alpha1.NamedScore
	for _, e := range t.scores {
		s := e.value
		scores = append(scores, v1alpha1.NamedScore{Name: e.key, Trials: s.count, Mean: *s.mean(), Min: s.min, Max: s.max})
	}
	omit(omitted, "scores", t.scoreReports-scoreReports(scores))
	return scores
}

func (t *reportTally) labelCounts(omitted *v1alpha1.Omitted) []v1alpha1.LabelCount {
	var labels []v1alpha1.LabelCount
	for _, name := range t.labels {
		for _, value := range name.value {
			labels = append(labels, v1alpha1.LabelCount{Name: name.key, Value: value.key, Trials: value.value})
		}
	}
	slices.SortStableFunc(labels, func(a, b v1alpha1.LabelCount) int { return cmp.Compare(b.Trials, a.Trials) })
	labels = head(labels, maxReports)
	omit(omitted, "labels", t.labelReports-labelReports(labels))
	return labels
}

func scoreReports(scores []v1alpha1.NamedScore) (reports int) {
	for _, s := range scores {
		reports += int(s.Trials)
	}
	return reports
}

func labelReports(labels []v1alpha1.LabelCount) (reports int) {
	for _, l := range labels {
		reports += int(l.Trials)
	}
	return reports
}
