package wording

// What is known of English: enough to tell, from a predicate's name, what part it plays in a sentence.

import (
	"slices"
	"strings"
	"unicode"
)

// vocabulary is a set of words, each between spaces.
type vocabulary string

func (v vocabulary) has(word string) bool {
	return word != "" && strings.Contains(string(v), " "+word+" ")
}

const (
	prepositions vocabulary = " of to in on at by for from with than as into onto over under above below before after behind beside between near inside within against "
	// auxiliaries are verbs that "not" follows.
	auxiliaries vocabulary = " is are was were can could may might must should will would "
	numerals    vocabulary = " no zero one two three four five six seven eight nine ten many few "
	// roles are what one person is to another.
	roles vocabulary = " parent mother father child son daughter sibling brother sister aunt uncle niece nephew cousin grandparent grandmother grandfather" +
		" grandchild grandson granddaughter ancestor descendant spouse wife husband partner friend relative colleague neighbour neighbor boss manager supervisor "
	// links join two places, and moves two states.
	links vocabulary = " edge arc link path route road rail railway ferry flight bridge journey trip connection "
	moves vocabulary = " move step jump transition "
	// functions have one value.
	functions vocabulary = " head tail first last rest length size sum product difference minimum maximum min max mean average count number total" +
		" successor predecessor reverse colour color shape age weight height width price cost score value distance gender name type kind rank" +
		" income salary balance rotation position year date status factorial square "
	// ofLists are the functions whose argument is a list.
	ofLists vocabulary = " head tail first last rest length reverse element "
	// kinds are nouns for what a thing is, beyond those that an ending gives away.
	kinds vocabulary = " animal bird mammal fish reptile insect dog cat penguin ostrich person man woman boy girl adult student king queen rook bishop knight pawn" +
		" triangle rectangle circle square hexagon ellipse diamond role number list cell row column tile node city country car vehicle machine atom ring" +
		" bachelor patient client resident employee citizen minor applicant candidate pet job task project order item product book film movie house room shop team game course "
	// actions are verbs as they stand in a command.
	actions vocabulary = " move go turn take put drop add remove insert delete swap copy skip parse compare merge sort split join rotate shift pick grab" +
		" push pop make set write read flip trim recycle increment decrement double fill pour "
	// possessions are what a thing has, and is not.
	possessions vocabulary = " pain fever cough rash nausea headache traffic milk hair fur scales feathers wings legs wheels eggs debt insurance children "
	// parts are what a thing has one of.
	parts vocabulary = " wing leg arm roof tail wheel record loan account licence license "
	// decisions are verbs for what is done with a case.
	decisions vocabulary = " approve accept reject grant refuse decline allow block hire recommend "
	// likenesses are adjectives that "to" follows.
	likenesses vocabulary = " connected linked related married attached assigned adjacent similar equal close "
	// notVerbs end in s without being a verb, and notNouns in -er or -or without being a noun.
	notVerbs vocabulary = " always backwards forwards upwards downwards sideways lhs rhs pos abs cons bias gas canvas series species alias "
	notNouns vocabulary = " over under other lower upper inner outer proper clever bitter tender poor major junior senior indoor outdoor silver copper paper water timber" +
		" rubber leather greater smaller larger bigger longer shorter higher older younger taller "
	// opaque words make a name a label, which no sentence can be built around.
	opaque vocabulary = " input does next legal init goal out "
	// cases are things that are often known by a number.
	cases vocabulary = " example state game case id customer order account train molecule "
	// numeric types say no more of a value than that it is a number.
	numeric vocabulary = " int integer real float num number nat "
)

// words splits a name at underscores, hyphens and rises in case. The prefix my_, which only avoids a clash of names, is dropped.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) {
			r = ' '
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	split := strings.Fields(spaced.String())
	if len(split) > 1 && split[0] == "my" {
		return split[1:]
	} else if len(split) == 1 && strings.HasPrefix(split[0], "has") && len(split[0]) > len("haste") && !strings.HasPrefix(split[0], "hash") {
		return []string{"has", split[0][len("has"):]}
	}
	return split
}

// nounOf returns the noun in the name of a variable or a type, or "" if that is a mere letter or two.
func nounOf(name string) string {
	noun := strings.Join(words(strings.TrimRight(name, "0123456789_")), " ")
	if numeric.has(noun) {
		return "number"
	} else if noun == "ex" {
		return "example"
	} else if len(noun) < 3 {
		return ""
	}
	return noun
}

func endsIn(word string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(e string) bool { return len(word) > len(e)+1 && strings.HasSuffix(word, e) })
}

// article puts a or an before a noun.
func article(noun string) string {
	if noun != "" && strings.ContainsRune("aeiou", rune(noun[0])) && !strings.HasPrefix(noun, "uni") && !strings.HasPrefix(noun, "use") {
		return "an " + noun
	}
	return "a " + noun
}

func isKind(word string) bool {
	return kinds.has(word) || roles.has(word) || functions.has(word) || endsIn(word, "er", "or", "ist") && !notNouns.has(word)
}

func isComparative(word string) bool {
	return vocabulary(" less more fewer greater smaller larger bigger longer shorter higher lower older younger taller heavier lighter faster slower cheaper earlier later better worse ").has(word)
}

// plainVerb returns the form of a verb that follows "does not", if the word is a verb such as "carries".
func plainVerb(word string) (string, bool) {
	switch {
	case word == "has":
		return "have", true
	case !endsIn(word, "s") || endsIn(word, "ss", "us", "is", "tions", "ments", "ers") || notVerbs.has(word) || possessions.has(word):
		return "", false
	case endsIn(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y", true
	case endsIn(word, "sses", "shes", "ches", "xes") || word == "goes":
		return strings.TrimSuffix(word, "es"), true
	}
	return strings.TrimSuffix(word, "s"), true
}

func quoted(name string) string { return "“" + name + "”" }
