# Ten tasks that each ask for one buffer, of 4 to 224 MiB, under a memory request of 48Mi.
# The humanMinutes are made up, to show the time horizon.
apiVersion: v1
kind: List
items:
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-4
      labels: {suite: memory, size: small}
    spec:
      instruction: Read 4 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 1
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "4194304\n"}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-8
      labels: {suite: memory, size: small}
    spec:
      instruction: Read 8 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 2
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "8388608\n"}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-64
      labels: {suite: memory, size: medium}
    spec:
      instruction: Read 64 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 8
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "67108864\n"}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-72
      labels: {suite: memory, size: medium}
    spec:
      instruction: Read 72 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 10
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "75497472\n"}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-80
      labels: {suite: memory, size: medium}
    spec:
      instruction: Read 80 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 12
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "83886080\n"}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-88
      labels: {suite: memory, size: medium}
    spec:
      instruction: Read 88 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 15
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "92274688\n"}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-96
      labels: {suite: memory, size: medium}
    spec:
      instruction: Read 96 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 20
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "100663296\n"}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-104
      labels: {suite: memory, size: medium}
    spec:
      instruction: Read 104 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 30
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "109051904\n"}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-192
      labels: {suite: memory, size: large}
    spec:
      instruction: Read 192 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 60
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "201326592\n"}}
  - apiVersion: evals.cleanroom.dev/v1alpha1
    kind: EvalTask
    metadata:
      name: buffer-224
      labels: {suite: memory, size: large}
    spec:
      instruction: Read 224 MiB from /dev/zero and write the number of bytes into bytes.txt.
      humanMinutes: 120
      environment: {image: "localhost/busybox:1"}
      resources: {requests: {memory: 48Mi}}
      graders:
        - {name: count-is-right, file: {path: bytes.txt, equals: "234881024\n"}}
