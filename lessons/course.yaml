format: 1
sections:
  - id: first-steps
    titles:
      en: First steps
      de: Erste Schritte
      es: Primeros pasos
      ja: はじめの一歩
      ko: 첫걸음
      ru: Первые шаги
    lessons:
      - first-steps
      - manifests
      - selectors-and-namespaces

  - id: labels
    titles:
      en: Labels and Deployments
      de: Labels und Deployments
      es: Etiquetas y Deployments
      ja: ラベルとDeployment
      ko: 레이블과 디플로이먼트
      ru: Метки и Deployment
    lessons:
      - relabel-a-pod
      - deployment-labels
      - rollouts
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
      - requests
      - node-labels
      - taints-and-tolerations
      - dedicated-nodes
      - node-affinity
      - pod-affinity
      - topology-spread
      - priority
      - draining

  - id: running-applications
    titles:
      en: Running applications
      de: Anwendungen betreiben
      es: Ejecutar aplicaciones
      ja: アプリケーションの運用
      ko: 애플리케이션 운영하기
      ru: Работа с приложениями
    lessons:
      - services
      - config
      - crashes-and-probes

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
