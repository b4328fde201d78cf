// Package progress draws progress bars with the time left.
package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Bar counts work done. It is safe for concurrent use.
type Bar = progressbar.ProgressBar

// Items returns a bar that counts to total.
func Items(w io.Writer, label string, total int) *Bar {
	return newBar(w, label, int64(total), progressbar.OptionShowIts(), progressbar.OptionSetItsString(""))
}

// Bytes returns a bar for a download. Writing to it advances it.
func Bytes(w io.Writer, label string, total int64) *Bar {
	return newBar(w, label, total, progressbar.OptionShowBytes(true))
}

func newBar(w io.Writer, label string, total int64, options ...progressbar.Option) *Bar {
	redraw := 10 * time.Second // a log file keeps every redraw
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		redraw = 100 * time.Millisecond
	}
	return progressbar.NewOptions64(total, append(options,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetWidth(20),
		progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true), // which starts its clock
		progressbar.OptionThrottle(redraw),
		progressbar.OptionOnCompletion(func() { fmt.Fprintln(w) }),
	)...)
}
