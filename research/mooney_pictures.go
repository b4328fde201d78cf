package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"

	"gonum.org/v1/gonum/stat"

	"gestalt/generator/corpus"
	"gestalt/generator/filter"
	"gestalt/generator/himi"
	"gestalt/generator/kind"
	"gestalt/generator/mooney"
	"gestalt/generator/plane"
	"gestalt/generator/solver"
	"gestalt/models"
)

func (l *lab) studio(ctx context.Context, photos string) (*himi.Studio, error) {
	options := l.job.Options
	options.Photos = photos
	return himi.Open(ctx, options)
}

// paint gives each pixel the mean colour of those with its number, which is the best palette for any method.
func paint(picture *image.RGBA, numbers plane.Plane) *image.RGBA {
	var sums [32][4]int
	var counts [32]int
	for i, sample := range picture.Pix {
		sums[int(numbers.Pix[i/4])][i%4] += int(sample)
		counts[int(numbers.Pix[i/4])]++
	}
	painted := image.NewRGBA(picture.Rect)
	for i := range painted.Pix {
		painted.Pix[i] = uint8(4 * sums[int(numbers.Pix[i/4])][i%4] / counts[int(numbers.Pix[i/4])])
	}
	return painted
}

// medianCut is Heckbert's method: it halves each box of colours across its longest side, bits times.
func medianCut(picture *image.RGBA, bits int) plane.Plane {
	numbers := plane.New(picture.Rect.Dx(), picture.Rect.Dy())
	pixels := make([]int, len(numbers.Pix))
	for i := range pixels {
		pixels[i] = i
	}
	var cut func(box []int, bits int)
	cut = func(box []int, bits int) {
		if bits == 0 || len(box) == 0 {
			return
		}
		order := func(c int) func(a, b int) int {
			return func(a, b int) int { return cmp.Compare(picture.Pix[4*a+c], picture.Pix[4*b+c]) }
		}
		span := func(c int) uint8 {
			return picture.Pix[4*slices.MaxFunc(box, order(c))+c] - picture.Pix[4*slices.MinFunc(box, order(c))+c]
		}
		longest := order(slices.MaxFunc([]int{0, 1, 2}, func(a, b int) int { return cmp.Compare(span(a), span(b)) }))
		slices.SortFunc(box, longest)
		middle, _ := slices.BinarySearchFunc(box, box[len(box)/2], longest)
		for _, pixel := range box[middle:] {
			numbers.Pix[pixel] += float32(int(1) << (bits - 1))
		}
		cut(box[:middle], bits-1)
		cut(box[middle:], bits-1)
	}
	cut(pixels, bits)
	return numbers
}

func (l *lab) contentLoss(ctx context.Context, args []string) error {
	const side, perClass = 144, 4
	studio, err := l.studio(ctx, args[0])
	if err != nil {
		return err
	}
	defer studio.Close()
	bench := solver.Bench{Job: l.job}
	defer bench.Close()
	vgg, err := bench.Forward(ctx, models.VGG16)
	if err != nil {
		return err
	}
	content := func(picture *image.RGBA) ([]float32, error) {
		statistics, err := vgg.Run(models.FromPictures(picture))
		return statistics.Data[max(len(statistics.Data)-256*side/4*side/4, 0):], err
	}
	methods := []string{"CQNet, 1 bit", "median cut, 1 bit", "blur and threshold", "threshold, no blur", "CQNet, 5 bits", "median cut, 5 bits"}
	losses := make([][]float64, len(methods))
	for _, class := range studio.Classes {
		for _, path := range kind.NewRand([32]byte{}).Some(class.Paths, perClass) {
			photo, err := studio.Read(path)
			if err != nil {
				continue
			}
			photo = filter.Square(filter.OnWhite(photo), side)
			colours, light, err := studio.Quantise(photo)
			wanted, vggErr := content(photo)
			if err := errors.Join(err, vggErr); err != nil {
				return err
			}
			otsu := func(picture *image.RGBA) plane.Plane { return plane.Grey(filter.Otsu(picture)) }
			for i, numbers := range []plane.Plane{light, medianCut(photo, 1), otsu(filter.Gaussian(photo)), otsu(photo), colours, medianCut(photo, 5)} {
				got, err := content(paint(photo, numbers))
				if err != nil {
					return err
				}
				var miss, size float32
				for j, value := range wanted {
					miss, size = miss+(got[j]-value)*(got[j]-value), size+value*value
				}
				losses[i] = append(losses[i], float64(miss/size))
			}
		}
	}
	table(fmt.Sprintf("Content loss on %d photos", len(losses[0])), "method", "loss", "CQNet is lower on")
	for i, method := range methods {
		var wins float64
		for j, loss := range losses[i] {
			wins += plane.Bit[float64](losses[i/4*4][j] < loss)
		}
		row(method, fmt.Sprintf("%.3f", stat.Mean(losses[i], nil)), wins/float64(len(losses[i])))
	}
	return nil
}

func (l *lab) foundMasks(ctx context.Context, args []string) error {
	const tuned, tried = 4, 8 // the finder's constants were chosen on the first photos of each class
	studio, err := l.studio(ctx, args[0])
	if err != nil {
		return err
	}
	defer studio.Close()
	overlaps := map[bool][]float64{}
	for _, class := range studio.Classes {
		for _, path := range class.Paths[tuned:min(tuned+tried, len(class.Paths))] {
			photo, err := studio.Read(path)
			if err != nil || studio.MaskFile(path) == "" {
				continue
			}
			given, _, err := studio.Mask(path, photo)
			if err != nil {
				continue
			}
			found, err := studio.Find(photo)
			if err != nil && !corpus.Flawed(err) {
				return err
			}
			overlaps[err == nil] = append(overlaps[err == nil], found.IoU(given))
		}
	}
	table("Found masks against the given ones", "accepted", "photos", "mean IoU")
	for _, accepted := range []bool{true, false} {
		row(accepted, len(overlaps[accepted]), fmt.Sprintf("%.3f", stat.Mean(overlaps[accepted], nil)))
	}
	return nil
}

// alphaBetaSheet has a row for each α and a column for each β. The last row is the default look.
func (l *lab) alphaBetaSheet(ctx context.Context, args []string) error {
	studio, err := l.studio(ctx, "")
	if err != nil {
		return err
	}
	defer studio.Close()
	r := kind.NewRand([32]byte{})
	object, err := studio.Object(studio.Classes[slices.IndexFunc(studio.Classes, func(c corpus.Class) bool { return c.Name == "tractor" })].Paths[0])
	if err != nil {
		return err
	}
	alphas, betas := []float64{1, 0.7, 0.5, 0}, []float64{0, 0.2, 0.4, 0.6, 0.8, 1}
	var tiles []*image.RGBA
	for y, alpha := range alphas {
		for _, beta := range betas {
			content, err := studio.Paper(r, mooney.Upright(object), alpha, beta)
			var tile image.Image = content.Not().Image()
			if y == len(alphas)-1 {
				tile, err = mooney.DrawLook(r).Tile(r, studio, object, kind.Hardened)
			}
			if err != nil {
				return err
			}
			tiles = append(tiles, filter.RGBA(tile))
		}
	}
	return saveSheet(args[0], len(betas), tiles)
}
