package recommend

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/safefile"
)

const (
	policyFormat   = "educe policy"
	policyVersion  = 1
	maxPolicyBytes = 1 << 20
	// maxWeight is far above any that training gives. It keeps sums finite.
	maxWeight = 1e6
)

// policyFile is a Policy as JSON. A feature that is left out has a weight of zero.
type policyFile struct {
	Format  string           `json:"format"`
	Version int              `json:"version"`
	Reward  named            `json:"reward"`
	Appeal  map[string]named `json:"appeal"`
	Future  map[string]named `json:"future"`
	Trained span             `json:"trained_on,omitzero"`
}

// span is the offers made from one time to another, in Unix milliseconds.
type span struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

// named holds weights by the names of their features.
type named map[string]float64

func (v vector) named() named {
	n := named{}
	for i, name := range featureNames() {
		if weight := math.Round(v[i]*1e6) / 1e6; weight != 0 {
			n[name] = weight
		}
	}
	return n
}

func (n named) vector() (v vector, err error) {
	names := featureNames()
	for name, weight := range n {
		if err := diag.OneOf("feature", name, names...); err != nil {
			return v, err
		} else if math.Abs(weight) > maxWeight {
			return v, fmt.Errorf("the weight of %s is beyond ±%g", name, maxWeight)
		}
		v[slices.Index(names, name)] = weight
	}
	return v, nil
}

func readWeights(byGoal map[string]named) (w weights, err error) {
	for name, n := range byGoal {
		g, err := ParseGoal(name)
		if err != nil {
			return w, err
		}
		if w[g], err = n.vector(); err != nil {
			return w, err
		}
	}
	return w, nil
}

// String returns the contents of the policy's file.
func (p *Policy) String() string {
	f := policyFile{policyFormat, policyVersion, p.reward.named(), map[string]named{}, map[string]named{}, p.trained}
	for g, name := range goalNames {
		f.Appeal[name], f.Future[name] = p.appeal[g].named(), p.future[g].named()
	}
	text, _ := json.MarshalIndent(f, "", "  ") // finite numbers always encode
	return string(text) + "\n"
}

// Fingerprint names a policy or a model in a log, by the contents of its file.
func Fingerprint(contents fmt.Stringer) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(contents.String())))
}

// OpenPolicy reads the policy in a file. With no path it is the Default.
func OpenPolicy(path string) (*Policy, error) {
	if path == "" {
		return Default(), nil
	}
	text, err := safefile.Read(path, maxPolicyBytes)
	if err != nil {
		return nil, err
	}
	p, err := parsePolicy(text)
	if err != nil {
		return nil, diag.At(diag.Place{File: path}, "%v", err)
	}
	return p, nil
}

func parsePolicy(text []byte) (p *Policy, err error) {
	var f policyFile
	if err := json.Unmarshal(text, &f); err != nil {
		return nil, fmt.Errorf("this is no policy from educe recommend train: %w", err)
	} else if f.Format != policyFormat {
		return nil, fmt.Errorf("this is no policy from educe recommend train: its format is not %q", policyFormat)
	} else if f.Version != policyVersion {
		return nil, fmt.Errorf("this policy has version %d, and this educe reads version %d", f.Version, policyVersion)
	}
	p = &Policy{trained: f.Trained}
	if p.reward, err = f.Reward.vector(); err != nil {
		return nil, err
	}
	if p.appeal, err = readWeights(f.Appeal); err != nil {
		return nil, err
	}
	p.future, err = readWeights(f.Future)
	return p, err
}
