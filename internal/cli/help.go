package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// topicKey is the annotation that says under which heading help lists a flag.
const topicKey = "topic"

// about gives the flags of f a heading of their own in help: "Flags for TOPIC".
func (f feature) about(topic string) feature {
	f.topic = topic
	return f
}

// declare calls add for each feature, and notes which flags are whose.
func (list featureList) declare(cmd *cobra.Command, add func(feature)) {
	flags := cmd.Flags()
	flags.SortFlags = false
	known := 0
	flags.VisitAll(func(*pflag.Flag) { known++ })
	for _, f := range list {
		add(f)
		seen := 0
		flags.VisitAll(func(flag *pflag.Flag) {
			if seen++; seen > known && f.topic != "" {
				flags.SetAnnotation(flag.Name, topicKey, []string{f.topic})
			}
		})
		known = seen
	}
}

// usage prints cobra's usage, then the flags of each topic.
func usage(cmd *cobra.Command) error {
	var topics []string
	byTopic := map[string]*pflag.FlagSet{}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		for _, topic := range flag.Annotations[topicKey] {
			if !slices.Contains(topics, topic) {
				topics = append(topics, topic)
				byTopic[topic] = pflag.NewFlagSet(topic, pflag.ContinueOnError)
			}
			listed := *flag
			byTopic[topic].AddFlag(&listed)
			flag.Hidden = true
		}
	})
	err := new(cobra.Command).UsageFunc()(cmd)
	for _, topic := range topics {
		fmt.Fprintf(cmd.OutOrStderr(), "\nFlags for %s:\n%s", topic, byTopic[topic].FlagUsages())
	}
	return err
}
