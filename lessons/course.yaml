format: 1
sections:
  - id: labels
    titles:
      en: Labels and annotations
      de: Labels und Annotationen
      es: Etiquetas y anotaciones
      ja: ラベルとアノテーション
      ko: 레이블과 어노테이션
      ru: Метки и аннотации
    lessons:
      - relabel-a-pod
      - deployment-labels
      - annotations

  - id: placing-pods
    titles:
      en: Placing pods
      de: Pods platzieren
      es: Asignar Pods a nodos
      ja: Podの配置
      ko: 파드 배치하기
      ru: Размещение подов
    lessons:
      - node-labels
      - taints-and-tolerations
      - dedicated-nodes
      - node-affinity
      - pod-affinity

  - id: challenges
    titles:
      en: Challenges
      de: Herausforderungen
      es: Retos
      ja: チャレンジ
      ko: 도전 과제
      ru: Испытания
    lessons:
      - the-cuckoo
      - wandering-workers
      - either-or-both
      - the-greedy-limit
      - all-in-one-basket
      - no-room-to-roll
      - the-empty-domain
      - the-stuck-drain
      - the-missing-pods
      - nobody-answers
      - the-missing-key
      - killed-by-its-doctor
