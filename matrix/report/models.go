package report

import (
	"slices"
	"strings"

	"rocm-matrix/matrix"
	"rocm-matrix/matrix/internal/fold"
	"rocm-matrix/matrix/report/internal/doc"
)

var modelNames = map[string]string{
	"models.resnet18": "ResNet-18", "models.resnet50": "ResNet-50", "models.vit": "ViT-B/16",
	"models.bert128": "BERT 128", "models.bert512": "BERT 512",
}

// modelName goes by the size that was measured, which "scale: small" changes.
func modelName(m matrix.Metric) string {
	name, known := modelNames[m.Name]
	switch seq, resolution := m.Params["seq"], m.Params["resolution"]; {
	case !known:
		return m.Name
	case seq != "" && !strings.HasSuffix(m.Name, "bert"+seq):
		return m.Name + " at seq=" + seq
	case resolution != "" && resolution != "224":
		return m.Name + " at resolution=" + resolution
	}
	return name
}

func isModel(m matrix.Metric) bool { return modelNames[m.Name] != "" }

func gpuTime(m matrix.Metric) bool { return m.Params["time"] == "gpu" }

func (g *gpu) modelQuantities() []matrix.Metric {
	var known []string
	for _, m := range g.quantities(isModel) {
		if !slices.Contains(known, m.Name) {
			known = append(known, m.Name)
		}
	}
	// Saved runs can hold an eager loop's rates, which give way.
	if current := only(g.cells, func(cell *fold.Cell) bool { return slices.ContainsFunc(cell.Metrics, gpuTime) }); len(current) > 0 {
		return (&gpu{cells: current}).leading(known...)
	}
	return g.leading(known...)
}

func (g *gpu) models() []doc.Block {
	models := g.modelQuantities()
	if len(models) == 0 {
		return nil
	}
	// The last is the heaviest transformer, which tells images apart most.
	order := slices.Clone(models)
	slices.Reverse(order)
	cells := ranked(having(g.cells, models...), order...)
	reference, _ := fastest(only(cells, fallback), order[0])
	why := "the fastest fallback"
	if reference == nil {
		complete := having(cells, order[0])
		reference, why = complete[len(complete)-1], "the slowest"
	}
	table := doc.Table{Fold: shownRows, Columns: doc.Columns("Image")}
	for _, like := range models {
		table.Columns = append(table.Columns, doc.Numbers(modelName(like)+", "+like.Unit)...)
	}
	table.Columns = append(table.Columns, doc.Columns("Attention")...)
	about := doc.T(doc.Join(" ", doc.T("Inference"), aside(params(matrix.Metric{Params: commonParams(models)}))), ".")
	if gpuTime(models[0]) {
		about = doc.T(about, " This is the GPU's own rate; a loop that waits for Python is slower.")
	}
	if len(g.quantities(isModel)) > len(models) {
		about = doc.T(about, " Readings with other parameters are under Other metrics.")
	}
	var references []matrix.Metric
	if len(cells) > 1 {
		references = reference.Metrics
		about = doc.T(about, " In brackets is the speed-up over ", name(reference), ", ", why, " on ", modelName(order[0]), ".")
	}
	for _, cell := range cells {
		table.Add(modelRow(cell, references, models)...)
	}
	return []doc.Block{about, table}
}

func modelRow(cell *fold.Cell, references, models []matrix.Metric) []doc.Text {
	row := []doc.Text{entry(cell)}
	var backends []string
	for _, like := range models {
		m, _ := fold.Find(cell.Metrics, like)
		base, _ := fold.Find(references, like)
		text := reading(cell, like)
		if speedup := fold.Speedup(m, base); speedup > 0 {
			text = doc.T(text, " ", aside(times(speedup)))
		}
		if backend := m.Info["backend"]; backend != "" && !slices.Contains(backends, backend) {
			backends = append(backends, backend)
		}
		row = append(row, text)
	}
	return append(row, doc.T(strings.Join(backends, ", ")))
}

// commonParams returns the parameters that all quantities share.
func commonParams(quantities []matrix.Metric) map[string]string {
	common := map[string]string{}
	for key, value := range quantities[0].Params {
		if !slices.ContainsFunc(quantities, func(m matrix.Metric) bool { return m.Params[key] != value }) {
			common[key] = value
		}
	}
	return common
}
