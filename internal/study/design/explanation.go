package design

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"sync/atomic"

	"go.yaml.in/yaml/v3"

	"github.com/educe-ilp/educe/internal/explain"
)

// Explanation is what an aided arm reads. In the file it has the fields that
// `educe explain --json` prints, or it is just a sentence.
type Explanation struct {
	explain.Explanation
	Walks []Walk `json:"walks,omitempty"`

	markup atomic.Pointer[template.HTML]
}

// Markup is Fragment, made once.
func (e *Explanation) Markup() (template.HTML, error) {
	if made := e.markup.Load(); made != nil {
		return *made, nil
	}
	made, err := e.Fragment()
	if err == nil {
		e.markup.Store(&made)
	}
	return made, err
}

// Walk follows the rule on one answer, in pictures.
type Walk struct {
	Title  string  `json:"title"`
	Right  bool    `json:"right"`
	Frames []Frame `json:"frames"`
}

// Frame is one step of a Walk.
type Frame struct {
	Text  string `json:"text"`
	Fails bool   `json:"fails,omitempty"`
	// Board is a position of the Island Game, with the Marked cells picked out.
	Board  string `json:"board,omitempty"`
	Marked []int  `json:"marked,omitempty"`
	// Made is the row of fruit so far.
	Made []string `json:"made,omitempty"`
}

// UnmarshalYAML goes by way of JSON, so that an explanation has one set of field names.
func (e *Explanation) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		e.Headline = node.Value
		return nil
	}
	var fields any
	if err := node.Decode(&fields); err != nil {
		return err
	}
	text, err := json.Marshal(fields)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(e)
	}
	if err != nil {
		return fmt.Errorf("line %d: in this explanation: %s", node.Line, strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// MarshalYAML leaves out what a participant does not see.
func (e *Explanation) MarshalYAML() (any, error) {
	text, err := json.Marshal(e)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	tidy(document.Content[0], "as", "subject", "answer", "quality", "goal", "source")
	return document.Content[0], nil
}

// tidy gives parsed JSON the style of YAML, and drops the named fields.
func tidy(node *yaml.Node, dropped ...string) {
	node.Style = 0
	if node.Kind == yaml.MappingNode {
		var kept []*yaml.Node
		for pair := range slices.Chunk(node.Content, 2) {
			if !slices.Contains(dropped, pair[0].Value) {
				kept = append(kept, pair...)
			}
		}
		node.Content = kept
	} else if len(node.Content) > 0 && node.Content[0].Kind == yaml.ScalarNode && len(node.Content[0].Value) < 3 {
		node.Style = yaml.FlowStyle
	}
	for _, child := range node.Content {
		tidy(child, dropped...)
	}
}

// List is some short strings. In the file it stands on one line, and a list of one may go without brackets.
type List []string

// UnmarshalYAML reads a list, or its one member.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*l = List{node.Value}
		return nil
	}
	err := node.Decode((*[]string)(l))
	if len(*l) == 0 {
		*l = nil
	}
	return err
}

// MarshalYAML writes the list in brackets.
func (l List) MarshalYAML() (any, error) {
	node := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, text := range l {
		node.Content = append(node.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text})
	}
	return node, nil
}
