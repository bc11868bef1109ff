package i18n

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"oduit-ls/odoo/text"
)

// member is a file in a .tgz archive. Odoo exports one for each addon, named after the language.
type member struct {
	header  *tar.Header
	content []byte
}

// maxUnpacked bounds the memory that an archive can take.
const maxUnpacked = 4 * text.MaxFileSize

// mergeArchive merges the members that both archives have, and keeps all the others.
func (m *Merger) mergeArchive(existing, exported []byte) ([]byte, error) {
	members, err := unpack(existing)
	if err != nil {
		return nil, fmt.Errorf("it cannot be read as a .tgz archive: %w", err)
	}
	exportedMembers, err := unpack(exported)
	if err != nil {
		return nil, fmt.Errorf("in Odoo's export, %w", err)
	}
	changed := existing == nil
	for _, fresh := range exportedMembers {
		at := slices.IndexFunc(members, func(old member) bool {
			return old.header.Typeflag == tar.TypeReg && path.Clean(old.header.Name) == fresh.header.Name
		})
		if at < 0 {
			at, members = len(members), append(members, member{header: fresh.header})
		}
		merged, err := m.mergePO(members[at].content, fresh.content)
		if err != nil {
			return nil, fmt.Errorf("in its member %s, %w", fresh.header.Name, err)
		}
		changed = changed || !bytes.Equal(merged, members[at].content)
		members[at].content = merged
	}
	if !changed {
		return existing, nil
	}
	return pack(members)
}

func unpack(archive []byte) (members []member, err error) {
	if len(archive) == 0 {
		return nil, nil
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	reader, size := tar.NewReader(unzipped), int64(0)
	for {
		header, err := reader.Next()
		if err == io.EOF {
			return members, nil
		} else if err != nil {
			return nil, err
		}
		const headerSize = 512
		if size += headerSize + min(header.Size, maxUnpacked); size > maxUnpacked {
			return nil, fmt.Errorf("it holds more than the limit of %d MiB", maxUnpacked>>20)
		}
		content, err := io.ReadAll(reader)
		if err != nil {
			return nil, err
		}
		members = append(members, member{header, content})
	}
}

func pack(members []member) ([]byte, error) {
	var archive bytes.Buffer
	zipper := gzip.NewWriter(&archive)
	writer := tar.NewWriter(zipper)
	for _, m := range members {
		m.header.Size = int64(len(m.content))
		if err := writer.WriteHeader(m.header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(m.content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(writer.Close(), zipper.Close())
	return archive.Bytes(), err
}
