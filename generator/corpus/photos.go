package corpus

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/text/unicode/norm"

	"gestalt/generator/kind"
)

const (
	// minClasses and minPhotos are the least that a photo folder must hold. A
	// grid never shows one of the operator's photos twice.
	minClasses, minPhotos = 3, 5
	// photoSide is the short side at which photos are kept, and cached how many.
	photoSide, cached = 160, 1024
)

// A Class is the pictures of one kind of thing.
type Class struct {
	Name  string
	Paths []string
}

// Photos is a labelled set of pictures, which are decoded as they are needed.
// It is safe for concurrent use.
type Photos struct {
	Classes []Class
	// repeat allows one picture twice in a challenge.
	repeat  bool
	decoded *lru.Cache[string, *image.RGBA]
	broken  sync.Map
	reader  reader
	lists   lists
	leftOut []string
	// masks holds each mask file by its picture's [stem].
	masks map[string]string
	warn  func(string)
}

// OpenPhotos indexes options.Photos, or the starter set if that is empty.
func OpenPhotos(ctx context.Context, options kind.Options) (_ *Photos, err error) {
	p := &Photos{warn: options.Warn, repeat: options.Photos == "", reader: newReader(), masks: map[string]string{}}
	if p.decoded, err = lru.New[string, *image.RGBA](cached); err != nil {
		return nil, err
	}
	if options.Photos == "" {
		p.Classes, err = starterClasses(ctx, options.Cache)
	} else {
		p.Classes, err = p.folderClasses(options.Photos)
	}
	if err == nil && options.Half != 0 {
		err = p.halve(options.Half)
	}
	return p, err
}

func (p *Photos) halve(half int) error {
	for i, class := range p.Classes {
		if len(class.Paths) < 2*minPhotos {
			return fmt.Errorf("the class %q has %d pictures, and needs %d so that a bot can learn from half of them", class.Name, len(class.Paths), 2*minPhotos)
		}
		p.Classes[i].Paths = nil
		for j := half - 1; j < len(class.Paths); j += 2 {
			p.Classes[i].Paths = append(p.Classes[i].Paths, class.Paths[j])
		}
	}
	return nil
}

// Files lists all that a copy of the folder needs: pictures, masks and lists.
func (p *Photos) Files() []string {
	files := slices.Clone(p.lists.files)
	for _, class := range p.Classes {
		for _, path := range class.Paths {
			files = append(files, path)
			if mask := p.MaskFile(path); mask != "" {
				files = append(files, mask)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// MaskFile returns the path of the NAME.mask.png beside a picture, if there is one.
func (p *Photos) MaskFile(path string) string { return p.masks[stem(path)] }

// LeftOut lists the pictures that the folder's [LeaveOut] file names.
func (p *Photos) LeftOut() []string { return p.leftOut }

func (p *Photos) folderClasses(dir string) ([]Class, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("reading the photo folder: %w; --photos takes a folder with one subfolder for each class", err)
	}
	if p.lists, err = readLists(dir, entries); err != nil {
		return nil, err
	}
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(fold(a.Name()), fold(b.Name())) })
	var classes []Class
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(folder); litter(entry.Name()) || err == nil && !info.IsDir() {
			continue
		}
		class := Class{Name: strings.TrimSpace(norm.NFC.String(strings.ToValidUTF8(entry.Name(), "?")))}
		paths, masks, err := pictureFiles(folder)
		if err != nil {
			return nil, fmt.Errorf("reading the photo folder: %w", err)
		}
		for _, mask := range masks {
			p.masks[stem(stem(mask))] = mask
		}
		for _, path := range paths {
			if p.lists.leaves(filepath.Join(entry.Name(), strings.TrimPrefix(path, folder))) {
				p.leftOut = append(p.leftOut, path)
			} else {
				class.Paths = append(class.Paths, path)
			}
		}
		class.Paths = readable(class.Paths, p.warn)
		for _, other := range classes {
			if strings.EqualFold(other.Name, class.Name) {
				return nil, fmt.Errorf("the classes %q and %q in %s have the same name; merge them", other.Name, class.Name, dir)
			}
		}
		if len(class.Paths) < minPhotos {
			p.warn(fmt.Sprintf("skipping the class %q: it has %d readable pictures and needs %d", folder, len(class.Paths), minPhotos))
			continue
		}
		classes = append(classes, class)
	}
	p.lists.warnOfStrays(classes, p.warn)
	if len(classes) < minClasses {
		return nil, fmt.Errorf("the photo folder %s is too small: it has %d usable classes; it needs %d subfolders, each named after a thing and holding at least %d pictures of it",
			dir, len(classes), minClasses, minPhotos)
	}
	return classes, nil
}

func readable(paths []string, warn func(string)) []string {
	return slices.DeleteFunc(paths, func(path string) bool {
		_, _, err := header(path)
		if err != nil {
			warn(skipping(path, err))
		}
		return err != nil
	})
}

// Draw returns n pictures of a class, which the caller must not change. A file
// whose damage lies past its header is reported and passed over here.
func (p *Photos) Draw(r kind.Rand, class Class, n int) ([]*image.RGBA, error) {
	var pictures []*image.RGBA
	for tried := map[int]bool{}; len(pictures) < n; {
		if len(tried) == len(class.Paths) {
			if !p.repeat || len(pictures) == 0 {
				return nil, fmt.Errorf("the class %q has fewer than %d readable pictures; replace the files named above", class.Name, n)
			}
			clear(tried)
		}
		if i := r.IntN(len(class.Paths)); !tried[i] {
			tried[i] = true
			if picture := p.Load(class.Paths[i]); picture != nil {
				pictures = append(pictures, picture)
			}
		}
	}
	return pictures, nil
}

// Load returns one picture, or nil if it cannot be read.
func (p *Photos) Load(path string) *image.RGBA {
	if picture, ok := p.decoded.Get(path); ok {
		return picture
	}
	picture, err := p.reader.read(path, photoSide)
	if err != nil {
		p.report(path, err)
		return nil
	}
	p.decoded.Add(path, picture)
	return picture
}

// report names a file that cannot be read, once.
func (p *Photos) report(path string, err error) {
	if _, known := p.broken.LoadOrStore(path, true); !known {
		p.warn(skipping(path, err))
	}
}
