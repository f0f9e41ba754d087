package design

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/educe-ilp/educe/internal/diag"
)

// Limits on a study file and on each of its pictures, in bytes.
const (
	MaxFileBytes    = 8 << 20
	MaxPictureBytes = 2 << 20
)

// Load reads and checks a study file, with the pictures that it names.
func Load(path string) (*Study, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := readAtMost(file, MaxFileBytes)
	if err != nil {
		return nil, diag.At(diag.Place{File: path}, "%v", err)
	}
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return Parse(path, string(text), folder.FS())
}

func readAtMost(file io.ReadCloser, limit int) ([]byte, error) {
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("the file is larger than %d MB", limit>>20)
	}
	return data, err
}

// Parse reads and checks the text of a study file. If pictures is nil, it reads none.
func Parse(path, text string, pictures fs.FS) (*Study, error) {
	s := &Study{Source: text, Pictures: map[string]string{}}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(s); errors.Is(err, io.EOF) {
		return nil, diag.At(diag.Place{File: path}, "the file is empty; educe study new makes a study file")
	} else if err != nil && (s.Version == Version || s.Version == 0) {
		return nil, located(path, err)
	}
	c := checker{Study: s, path: path, pictures: pictures}
	c.study()
	if c.faults != nil {
		return nil, c.faults
	}
	return s, nil
}

// located puts the YAML library's errors in the user's terms.
func located(path string, err error) error {
	texts := []string{strings.TrimPrefix(err.Error(), "yaml: ")}
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		texts = several.Errors[:min(len(several.Errors), maxFaults)]
	}
	line := regexp.MustCompile(`(?s)^(?:line (\d+): )?(.*)`)
	unknown := regexp.MustCompile(`^field (.*) not found in type .*`)
	mistyped := regexp.MustCompile(`(?s)^cannot unmarshal .* into (\S+)$`)
	var faults diag.List
	for _, text := range texts {
		parts := line.FindStringSubmatch(text)
		number, _ := strconv.Atoi(parts[1])
		text = unknown.ReplaceAllString(parts[2], `there is no field "$1" here`)
		if into := mistyped.FindStringSubmatch(text); into != nil {
			text = "this should be " + describeType(into[1])
		}
		faults = append(faults, diag.At(diag.Place{File: path, Line: number}, "%s", text))
	}
	return faults
}

func describeType(name string) string {
	switch {
	case name == "design.Study":
		return "a study file, which educe study new makes"
	case name == "bool":
		return "true or false"
	case name == "float64":
		return "a number"
	case name == "int", name == "uint64":
		return "a whole number"
	case strings.HasPrefix(name, "[]"):
		return "a list"
	case name == "string", strings.HasPrefix(name, "record."):
		return "text; put it in quotes if it holds a colon or a bracket"
	}
	return "fields, each as name: value"
}

func dataURL(folder fs.FS, name string) (string, error) {
	extension := strings.TrimPrefix(strings.ToLower(filepath.Ext(name)), ".")
	mediaType, ok := map[string]string{"png": "png", "jpg": "jpeg", "jpeg": "jpeg", "gif": "gif", "webp": "webp", "svg": "svg+xml"}[extension]
	if !ok || !filepath.IsLocal(name) {
		return "", errors.New("give a PNG, JPEG, GIF, WebP or SVG file in or below the study file's folder")
	}
	file, err := folder.Open(filepath.ToSlash(filepath.Clean(name)))
	if err != nil {
		return "", err
	}
	data, err := readAtMost(file, MaxPictureBytes)
	return "data:image/" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data), err
}

// Same reports whether two study files differ only in comments, layout and Completion. It does not look at their pictures.
func (s *Study) Same(other *Study) bool {
	own := *s
	own.Completion = other.Completion
	return digest(own) == digest(other)
}

// PictureDigest stands for the contents of all the pictures.
func (s *Study) PictureDigest() string { return digest(s.Pictures) }

func digest(v any) string {
	hash := sha256.New()
	json.NewEncoder(hash).Encode(v) // Parse has refused the numbers that JSON lacks
	return hex.EncodeToString(hash.Sum(nil))
}

// Write writes s as a study file, with a comment on each part.
func (s *Study) Write(w io.Writer) error {
	var root yaml.Node
	if err := root.Encode(s); err != nil {
		return err
	}
	comments := map[string]string{
		"version":         "A study for `educe study serve`. Edit it freely until the first person enrols; then it is frozen.",
		"consent":         "Put the wording that your ethics board approved here, with your name and how to reach you.",
		"people_per_arm":  "The people needed for 80% power at the 5% level, two-sided.",
		"abandon_minutes": "After so long a silence, a person's place in their arm is given out again.",
		"exclude":         "Who is left out of the analysis. A 0 turns a rule off.",
		"completion":      "Prolific completion codes, or URLs, to send people to at the end.",
		"arms":            "An arm with no explanation learns from the examples alone.",
		"blocks":          "An item may have your own text and picture. Its key, traps and weights never reach a browser.",
	}
	for pair := range slices.Chunk(root.Content, 2) {
		pair[0].HeadComment = comments[pair[0].Value]
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(&root), encoder.Close())
}
