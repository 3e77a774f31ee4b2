package workspace

import (
	"archive/tar"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// archive/tar cannot write holes. A sparse file has its size in a PAX record, and its
// body is a series of extents, each followed by its bytes.
const (
	sparseSize   = "CLEANROOM.size"
	minHoleBytes = 64 << 10
)

type extent struct{ Offset, Length int64 }

func extentsOf(file *os.File, size int64) ([]extent, error) {
	var extents []extent
	for end := int64(0); end < size; {
		start, err := file.Seek(end, unix.SEEK_DATA)
		if err == nil {
			end, err = file.Seek(start, unix.SEEK_HOLE)
		}
		switch {
		case errors.Is(err, syscall.EINVAL): // The filesystem cannot tell.
			return []extent{{0, size}}, nil
		case errors.Is(err, syscall.ENXIO) || start >= size:
			return extents, nil
		case err != nil:
			return nil, err
		}
		extents = append(extents, extent{start, min(end, size) - start})
	}
	return extents, nil
}

func (p *packer) addSparse(file *os.File, header *tar.Header, size int64) error {
	extents, err := extentsOf(file, size)
	if err != nil {
		return err
	}
	for _, part := range extents {
		header.Size += int64(binary.Size(part)) + part.Length
	}
	if err := p.archive.WriteHeader(header); err != nil {
		return err
	}
	for _, part := range extents {
		if err := binary.Write(p.archive, binary.BigEndian, part); err != nil {
			return err
		}
		if err := p.copy(io.NewSectionReader(file, part.Offset, part.Length), part.Length); err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) fillSparse(file *os.File, body io.Reader, sizeText string) error {
	size, err := strconv.ParseInt(sizeText, 10, 64)
	for err == nil {
		var part extent
		if err = binary.Read(body, binary.BigEndian, &part); errors.Is(err, io.EOF) {
			return file.Truncate(size)
		} else if err != nil {
			return err
		}
		if part.Offset < 0 || part.Offset > size || part.Length > size-part.Offset {
			return errors.New("the archive has an extent outside its file")
		}
		if _, err = file.Seek(part.Offset, io.SeekStart); err == nil {
			err = w.fill(file, io.LimitReader(body, part.Length))
		}
	}
	return err
}
