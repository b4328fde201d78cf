package corpus

import (
	"context"
	"encoding/json/v2"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gestalt/internal/assets"
)

// starter lists the starter set's classes, each as the emoji that show it. The
// first names the class. No two classes are easily taken for each other.
const starter = `🐕🐶🦮 🐈🐱 🐎🐴 🐘 🦒 🐼 🐒🐵 🐖🐷 🐇🐰 🐧 🦉 🐸 🐢 🐍 🐟🐠 🐙 🦀 🦋 🐌
🌵 🌻 🍄 🍌 🍇 🍉 🍍 🍓 🥕 🍕 🍔 🍩 🎂
🚌🚍 🚲 🚁 🚀 🚜 ⛵ 🏠🏡 ⛺ ⏰ 🌈 🎈 ⚽ 🎸 🥁 🎺 📷📸 💡 🔑 🔨 👑 👕 👓 🔔 🏆 🧲 🧦`

func emojiFile(emoji rune) string { return fmt.Sprintf("%x.webp", emoji) }

// Starter is Microsoft's Fluent 3D emoji (MIT), with their names from Unicode CLDR.
func Starter() assets.Asset {
	source := assets.NPM{
		Packages: []string{"@lobehub/fluent-emoji-3d@1.1.0", "cldr-annotations-full@49.0.0"},
		Files:    []string{"annotations/en/annotations.json"},
		Bytes:    15792027 + 6604242,
	}
	for _, emoji := range strings.Join(strings.Fields(starter), "") {
		source.Files = append(source.Files, "assets/"+emojiFile(emoji))
	}
	return assets.Asset{Name: "starter-pictures", SHA256: "fda7aeebaca1a3c3ed381e5760f49bc77e4f97dcfef415be3a2ffe55352e4640", Source: source}
}

func starterClasses(ctx context.Context, cache assets.Cache) ([]Class, error) {
	dir, err := cache.Get(ctx, Starter())
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, "annotations.json"))
	if err != nil {
		return nil, err
	}
	var cldr struct {
		Annotations struct {
			Annotations map[string]struct{ TTS []string }
		}
	}
	if err := json.Unmarshal(data, &cldr, json.MatchCaseInsensitiveNames(true)); err != nil {
		return nil, fmt.Errorf("reading the starter set's names: %w", err)
	}
	var classes []Class
	for group := range strings.FieldsSeq(starter) {
		class := Class{Name: cldr.Annotations.Annotations[string([]rune(group)[0])].TTS[0]}
		for _, emoji := range group {
			class.Paths = append(class.Paths, filepath.Join(dir, emojiFile(emoji)))
		}
		classes = append(classes, class)
	}
	return classes, nil
}
