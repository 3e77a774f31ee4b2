package pod

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	corev1 "k8s.io/api/core/v1"
)

// Pins maps each image, as a task or run names it, to the ID with which it first ran.
type Pins map[string]string

func hasDigest(reference string) bool { return strings.Contains(reference, "@") }

func digestOf(id string) string { return id[strings.LastIndex(id, "@")+1:] }

// Reference names an image by its digest once that is known, so that a tag that moves
// changes nothing. An image that was loaded onto a node may have no digest to pull it by.
func (p Pins) Reference(image string) string {
	id := p[image]
	if !hasDigest(id) || hasDigest(image) {
		return image
	}
	tagged, tagErr := name.ParseReference(image)
	pinned, pinErr := name.ParseReference(id)
	if tagErr != nil || pinErr != nil || tagged.Context().Name() != pinned.Context().Name() {
		return image
	}
	return id
}

// Moved returns an image that has another ID than its pin, if there is one.
func (p Pins) Moved(images map[string]string) string {
	for _, image := range slices.Sorted(maps.Keys(images)) {
		if pin := p[image]; pin != "" && digestOf(pin) != digestOf(images[image]) {
			return image
		}
	}
	return ""
}

// Add pins the images that have no pin yet.
func (p Pins) Add(images map[string]string) {
	for image, id := range images {
		if p[image] == "" {
			p[image] = id
		}
	}
}

// Images returns the IDs of the pod's images, and whether all are known yet.
func (l *Layout) Images(pod *corev1.Pod) (images map[string]string, complete bool) {
	// Going by name, a witness stands for the volume that it shares its name with.
	named := map[string]string{AgentContainer: l.Image}
	for _, fresh := range l.Fresh {
		named[fresh.Name] = fresh.Image
	}
	for _, service := range l.Task.Spec.Environment.Services {
		named[servicePrefix+service.Name] = service.Image
	}
	for number, image := range l.mountedImages() {
		named[imageVolume(number)] = image
	}
	ids := imageIDs(pod)
	images, complete = map[string]string{}, true
	for _, part := range slices.Backward(slices.Sorted(maps.Keys(named))) { // The agent's own comes last and wins.
		if ids[part] == "" {
			complete = false
		} else {
			images[named[part]] = ids[part]
		}
	}
	return images, complete
}

// imageIDs prefers a digest in the spec, since a node may know one image by several.
func imageIDs(pod *corev1.Pod) map[string]string {
	ids := map[string]string{}
	for _, status := range allStatuses(pod) {
		ids[status.Name] = strings.TrimPrefix(status.ImageID, "docker-pullable://")
	}
	for _, container := range allContainers(pod) {
		if hasDigest(container.Image) {
			ids[container.Name] = container.Image
		}
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.Image != nil && hasDigest(volume.Image.Reference) {
			ids[volume.Name] = volume.Image.Reference
		}
	}
	return ids
}

func allStatuses(pod *corev1.Pod) []*corev1.ContainerStatus {
	return pointers(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

func allContainers(pod *corev1.Pod) []*corev1.Container {
	return pointers(pod.Spec.InitContainers, pod.Spec.Containers)
}

func pointers[T any](lists ...[]T) []*T {
	var all []*T
	for _, list := range lists {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// LostImageVolumes reports whether an API server without image volumes dropped the
// runner's, or turned it into an empty folder.
func LostImageVolumes(pod *corev1.Pod) bool {
	return !slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == runnerVolume && volume.Image != nil })
}
