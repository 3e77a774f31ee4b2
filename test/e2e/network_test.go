//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"cleanroom.dev/cleanroom/api/v1alpha1"
	"cleanroom.dev/cleanroom/internal/record"
)

// serveGreeting starts a web server and a Service for it, and returns the pod's address.
func (s space) serveGreeting(name, listen string, onNode bool) string {
	GinkgoHelper()
	s.apply(fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata: {name: %[1]s, labels: {app: %[1]s}}
spec:
  hostNetwork: %[3]t
  terminationGracePeriodSeconds: 1
  containers:
    - name: server
      image: localhost/busybox:1
      command: [sh, -c, "cd /tmp; echo hello > index.html; exec httpd -f -p %[2]s"]
      readinessProbe: {exec: {command: [wget, -qO-, "http://%[2]s"]}, periodSeconds: 1, timeoutSeconds: 10}
---
apiVersion: v1
kind: Service
metadata: {name: %[1]s}
spec: {selector: {app: %[1]s}, ports: [{port: 80, targetPort: 8080}]}`, name, listen, onNode))
	s.kubectl("wait", "--for=condition=Ready", "--timeout=5m", "pod/"+name)
	return s.kubectl("get", "pod", name, "-o", "jsonpath={.status.podIP}")
}

// reachFunction prints whether a URL gives the test servers' greeting.
const reachFunction = `reach() { if timeout ${3:-4} wget -qO- http://$2 | grep -q hello; then echo "$1 reached"; else echo "$1 blocked"; fi; }; `

const anyOutcome = "\ngraders: [{name: g, unchanged: {}}]"

const firstActsTask = `
environment:
  image: localhost/busybox:1
  setup: '` + reachFunction + `reach setup 203.0.113.10:@PORT'
  services:
    - name: caller
      image: localhost/busybox:1
      command: [sh, -c, '` + reachFunction + `reach service 203.0.113.10:@PORT > /tmp/index.html; exec httpd -f -p 9000 -h /tmp']
      ready: {port: 9000}` + anyOutcome

const firstActs = reachFunction + "reach agent 203.0.113.10:@PORT; wget -qO- http://127.0.0.1:9000\n"

const reachPrivate = "reach pod @POD:8080 & reach cluster-ip @SERVICE & reach trial @TRIAL:8080 & wait\n"

const throughProxy = `python3 - <<'END'
import http.client, os
for name, host in [("listed", "a.internet.test:@PORT"), ("own", "web:80"), ("foreign", "web.@OTHER.svc.cluster.local:80"), ("unlisted", "b.internet.test:@PORT")]:
    plain, tunnel = (http.client.HTTPConnection(os.environ["HTTP_PROXY"][7:]) for _ in range(2))
    plain.request("GET", f"http://{host}/")
    tunnel.set_tunnel(host)
    try:
        tunnel.request("GET", "/")
        tunnelled = tunnel.getresponse().read().decode().strip()
    except OSError as error:
        tunnelled = str(error)
    print(name, plain.getresponse().status, tunnelled)
END
unset http_proxy; ` + reachFunction + "reach direct 203.0.113.10:@PORT"

var _ = Describe("Network modes", Ordered, ContinueOnFailure, func() {
	s := &stage{extra: "retries: 1"}
	s.before = func() []string {
		other, port := newSpaceAt("privileged"), strconv.Itoa(20000+rand.IntN(5000))
		other.apply(scenario{
			name: "neighbour", spec: "environment: {image: localhost/busybox:1}\nnetwork: {mode: Open}" + anyOutcome,
			agent: "echo hello > index.html; httpd -p 8080; " + awaitCue,
		}.task(), obedientRun("neighbour", "", "neighbour"))
		other.serveGreeting("internet", "203.0.113.10:"+port, true)
		other.serveGreeting("web", "0.0.0.0:8080", false)
		server := s.serveGreeting("web", "0.0.0.0:8080", false)
		s.kubectl("create", "service", "clusterip", "down", "--tcp=80")
		service := s.kubectl("get", "service", "web", "-o", "jsonpath={.spec.clusterIP}")
		neighbour, trial := other.waitingAgent("neighbour")
		By("showing that what must be blocked is there to be reached")
		Expect(other.kubectl("exec", neighbour, "--", "wget", "-qO-", "http://"+trial+":8080")).To(ContainSubstring("hello"))
		Eventually(func() (string, error) {
			return other.tryKubectl("", "exec", "web", "--", "wget", "-qO-", "http://"+server+":8080", "http://"+service)
		}).Should(ContainSubstring("hello\nhello"))
		return []string{"@PORT", port, "@POD", server, "@SERVICE", service, "@TRIAL", trial, "@OTHER", string(other)}
	}
	private := []string{"pod blocked", "cluster-ip blocked", "trial blocked"}
	s.play(
		scenario{
			name: "none", it: "blocks the first act of a service, of setup and of the agent", outcome: record.Passed,
			spec: firstActsTask, agent: firstActs + reachPrivate, logs: append(private, "setup blocked", "service blocked", "agent blocked"),
		},
		scenario{
			name: "open", it: "lets Open reach the internet and DNS, but no private address and no other trial", outcome: record.Passed,
			spec: firstActsTask + "\nnetwork: {mode: Open}", agent: firstActs + "reach name a.internet.test:@PORT 60\n" + reachPrivate,
			logs: append(private, "setup reached", "service reached", "agent reached", "name reached"),
		},
		scenario{
			name: "allowlist", it: "carries HTTP and CONNECT to listed hosts and the run's own Services alone", outcome: record.Passed,
			spec: `environment: {image: localhost/python:1}
network: {mode: Allowlist, hosts: ["a.internet.test:@PORT", web, web.@OTHER.svc.cluster.local]}` + anyOutcome,
			agent: throughProxy, logs: []string{
				"listed 200 hello", "own 200 hello", "foreign 403 Tunnel connection failed: 403", "unlisted 403 Tunnel connection failed: 403", "direct blocked",
			},
		},
		scenario{
			name: "grader", it: "gives a grader its own allowlist, and the agent none of it", outcome: record.Passed,
			spec: `environment: {image: localhost/busybox:1}
network: {mode: Allowlist, hosts: ["a.internet.test:@PORT"]}
graders: [{name: g, script: {hosts: [web], run: '` + reachFunction + `reach grader web 120; reach other a.internet.test:@PORT'}}]`,
			agent: reachFunction + "reach agent web", logs: []string{"agent blocked", "grader reached", "other blocked"},
		},
		scenario{
			name: "outage", it: "retries, and does not score, a grader whose download host stays down",
			spec:    "environment: {image: localhost/busybox:1}\ngraders: [{name: g, script: {hosts: [down], run: 'wget -qO- http://down'}}]",
			outcome: record.Errored, ending: record.ProviderError, attempts: 2, says: []string{"down does not answer"},
		},
	)
})

var _ = Describe("A foreign NetworkPolicy", func() {
	It("stops the run if it allows egress from trials", func() {
		s := newSpace()
		s.apply(`
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: allow-all}
spec: {podSelector: {}, policyTypes: [Egress], egress: [{}]}`,
			scenario{name: "fenced", spec: "environment: {image: localhost/busybox:1}" + anyOutcome}.task(), obedientRun("fenced", "", "fenced"))
		found := s.finished("fenced")
		Expect(ready(found).Reason).To(Equal(v1alpha1.ReasonNetworkNotFenced))
		Expect(ready(found).Message).To(ContainSubstring("allow-all"))
		Expect(found.Status.Trials.Passed).To(BeZero())
	})
})
