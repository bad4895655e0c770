package picture

import (
	"image"
	"testing"
)

func TestALabelNeverSitsOnANeighbour(t *testing.T) {
	t.Parallel()
	size, page := image.Pt(16, 11), image.Rect(0, 0, 100, 100)
	upper, lower := image.Rect(60, 10, 100, 24), image.Rect(60, 25, 100, 39)
	if label := place(size, lower, page, []image.Rectangle{upper, lower}); label != image.Rect(44, 25, 60, 36) {
		t.Errorf("the label is at %v, and not to the left of its box", label)
	}
	if label := place(size, page, page, []image.Rectangle{page}); !label.In(page) {
		t.Errorf("the label is at %v, outside the picture", label)
	}
}
