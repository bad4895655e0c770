package tools

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"path/filepath"
	"strings"

	"github.com/pitwall-dev/pitwall/core/internal/engine"
	"github.com/pitwall-dev/pitwall/core/internal/page"
	"github.com/pitwall-dev/pitwall/core/internal/picture"
)

// The limits of a picture in a reply. Models refuse one that is any taller.
const (
	pictureWidth  = 800
	pictureHeight = 7900
	pictureBytes  = 100_000
	mostMarks     = 150
)

type captureArgs struct {
	engine.Shared `hide:"true"`
	MaybeTargeted
	FullPage bool   `json:"full_page,omitempty"`
	Marks    bool   `json:"marks,omitempty" doc:"Draw refs"`
	Format   string `json:"format,omitempty" enum:"jpeg,png,webp,pdf"`
	Save     any    `json:"save,omitempty" doc:"File name: write it at full size instead"`
}

// file says whether the picture is to be saved, and under what name, if any.
func (a *captureArgs) file() (name string, save bool) {
	switch a.Save {
	case nil, false, "", "false":
		return "", a.Format == "pdf"
	case true, "true":
		return "", true
	}
	return fmt.Sprint(a.Save), true
}

func (a *captureArgs) Check() error {
	switch a.Save.(type) {
	case nil, bool, string:
	default:
		return invalid("save must be a file name, or true.")
	}
	name, _ := a.file()
	named := map[string]string{".jpg": "jpeg", ".jpeg": "jpeg", ".png": "png", ".webp": "webp", ".pdf": "pdf"}[strings.ToLower(filepath.Ext(name))]
	a.Format = cmp.Or(a.Format, named)
	switch {
	case named != "" && named != a.Format:
		return invalid("save names a %s file, but format is %s.", named, a.Format)
	case a.Target != "" && a.FullPage:
		return invalid("Give target or full_page, not both.")
	case a.Format == "pdf" && (a.Target != "" || a.Marks):
		return invalid("A PDF is the whole page, and takes neither target nor marks.")
	}
	return nil
}

func (a *captureArgs) Intent() engine.Intent {
	return engine.Intent{Slots: a.slots()}
}

func captureImage() *engine.Tool {
	return engine.Define(engine.Spec{
		Name:     "capture_image",
		Doc:      "A picture of the viewport, an element or the whole page, or a PDF. For looks; view_page reads for less.",
		Core:     true,
		Timeout:  navigationTimeout,
		ReadOnly: true,
	}, func(ctx context.Context, c *engine.Call, a *captureArgs) (engine.Result, error) {
		format := cmp.Or(a.Format, "jpeg")
		name, save := a.file()
		var result engine.Result
		var data []byte
		var err error
		if format == "pdf" {
			result.Text = "PDF of the page"
			data, err = c.Tab.PDF(ctx)
		} else {
			data, result.Text, err = photograph(ctx, c, a, format, save)
		}
		if err != nil {
			return engine.Result{}, err
		}
		if !save {
			result.Image = data
			result.ImageType = "image/" + format
			return result, nil
		}
		path, err := saveOutput(c, cmp.Or(name, freshName("page", format)), data)
		if err != nil {
			return engine.Result{}, err
		}
		return engine.Result{Text: fmt.Sprintf("Saved %s (%d bytes): %s", path, len(data), result.Text), Data: map[string]string{"path": path}}, nil
	})
}

// photograph takes the picture and says what it shows.
func photograph(ctx context.Context, c *engine.Call, a *captureArgs, format string, fullSize bool) ([]byte, string, error) {
	region, err := c.Tab.Region(ctx, c.Target(), a.FullPage)
	if err != nil {
		return nil, "", err
	}
	var marks []page.Marked
	if a.Marks {
		if marks, err = c.Tab.Marks(ctx, region, mostMarks); err != nil {
			return nil, "", err
		}
	}
	take := func(scale float64, quality int) ([]byte, error) {
		if len(marks) == 0 {
			return c.Tab.Screenshot(ctx, region, format, scale, quality)
		}
		return markedPicture(ctx, c.Tab.Tab, region, marks, format, scale, quality)
	}
	var data []byte
	if fullSize {
		data, err = take(1, 90)
	} else {
		data, err = picture.Fit(pictureBytes, min(1, pictureWidth/region.Width, pictureHeight/region.Height), format != "png", take)
	}
	if err != nil {
		return nil, "", err
	}
	width, height, err := picture.Size(data)
	if err != nil {
		return nil, "", fmt.Errorf("the browser gave no picture: %w", err)
	}
	what := "the viewport"
	if e := c.Target(); e != nil {
		what = fmt.Sprintf("%s at %.0f,%.0f", e, region.X, region.Y)
	} else if a.FullPage {
		what = "the whole page"
	}
	text := fmt.Sprintf("%d×%d %s of %s", width, height, format, what)
	if factor := region.Width / float64(width); factor > 1.01 {
		text += fmt.Sprintf(" (%.0f×%.0f; multiply its coordinates by %.3g)", region.Width, region.Height, factor)
	}
	if region.Cut > 0 {
		text += fmt.Sprintf(". The last %.0f px are left out", region.Cut)
	}
	for _, m := range marks {
		text += "\n" + m.Node.Line(m.Ref)
	}
	if len(marks) == mostMarks {
		text += fmt.Sprintf("\nOnly the first %d controls are marked.", mostMarks)
	}
	return data, text, nil
}

// markedPicture draws on the picture and not on the page, which stays as it was.
func markedPicture(ctx context.Context, t *page.Tab, r page.Region, marks []page.Marked, format string, scale float64, quality int) ([]byte, error) {
	data, err := t.Screenshot(ctx, r, "png", scale, 0)
	if err != nil {
		return nil, err
	}
	drawn := make([]picture.Mark, len(marks))
	for i, m := range marks {
		x := (m.Box.X - r.X) * scale
		y := (m.Box.Y - r.Y) * scale
		drawn[i] = picture.Mark{Label: m.Ref, Box: image.Rect(int(x), int(y), int(x+m.Box.Width*scale)+1, int(y+m.Box.Height*scale)+1)}
	}
	if data, err = picture.Draw(data, drawn, format, quality); err != nil || format != "webp" {
		return data, err
	}
	return t.EncodeWebP(ctx, data, quality)
}
